package standin

import (
	"maps"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	// maxTokens bounds a GraphQL document. A longer one is taken for plain text.
	maxTokens = 10 * MaxFields
	// maxBatch bounds the operations of a batch. A longer one is taken for plain JSON.
	maxBatch = 32
)

// operation is the GraphQL operation that a request asks to run.
type operation struct {
	name       string // what its fields start with, such as graphql.query
	definition *ast.OperationDefinition
	fragments  ast.FragmentDefinitionList
	variables  map[string]any
}

func (o operation) writes() bool { return o.definition.Operation != ast.Query }

// takeOperation finds an operation among a request's parameters, and removes those that make it up.
func takeOperation(prefix string, parameters map[string]any) (operation, bool) {
	text, _ := parameters["query"].(string)
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxTokens)
	if err != nil {
		return operation{}, false
	}
	chosen, _ := parameters["operationName"].(string)
	definition := document.Operations.ForName(chosen)
	if definition == nil {
		return operation{}, false
	}
	variables := parameters["variables"]
	if encoded, ok := variables.(string); ok {
		variables = decodeParameter(encoded)
	}
	found := operation{name: prefix + "." + string(definition.Operation), definition: definition, fragments: document.Fragments}
	found.variables, _ = variables.(map[string]any)
	if found.variables != nil || variables == nil { // anything else is a mistake, and stays in sight
		delete(parameters, "variables")
	}
	delete(parameters, "query")
	delete(parameters, "operationName")
	return found, true
}

// batchIn gives the operations of a list that holds nothing else.
func batchIn(list []any) []operation {
	if len(list) > maxBatch {
		return nil
	}
	var batch []operation
	for i, item := range list {
		parameters, _ := item.(map[string]any)
		parameters = maps.Clone(parameters)
		found, ok := takeOperation("graphql."+strconv.Itoa(i), parameters)
		if !ok || len(parameters) > 0 {
			return nil
		}
		batch = append(batch, found)
	}
	return batch
}
