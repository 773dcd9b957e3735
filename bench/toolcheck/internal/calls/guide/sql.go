package guide

import (
	"fmt"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// A tool that takes SQL is as many operations as it takes kinds of statement. Each has slots of its own, so that rows
// are made, changed and read back as any other records are.
var statements = []struct {
	name  string
	slots []string
	text  string // with each slot's name in braces
}{
	{"create table", []string{"name"}, "CREATE TABLE {name} (row_key VARCHAR(80), note TEXT, amount INTEGER)"},
	{"insert row", []string{"table_name", "row_key", "note", "amount"}, "INSERT INTO {table_name} VALUES ('{row_key}', '{note}', {amount})"},
	{"list rows", []string{"table_name"}, "SELECT * FROM {table_name}"},
	{"find row", []string{"table_name", "row_key"}, "select note, amount from {table_name} where row_key = '{row_key}'"},
	{"get constant", []string{"text"}, "SELECT '{text}' AS text"},
	{"update row", []string{"table_name", "row_key", "note"}, "UPDATE {table_name} SET note = '{note}' WHERE row_key = '{row_key}'"},
	{"delete row", []string{"table_name", "row_key"}, "DELETE FROM {table_name} WHERE row_key = '{row_key}'"},
}

var mentionsSQL = lazy.Pattern(`(?i:\bsql)|\bSELECT\b`)

func takesSQL(tool Tool, argument string) bool {
	form := tool.Form.Properties[argument]
	if form.Type != "string" || len(form.Enum) > 0 {
		return false
	}
	isSaid := mentionsSQL().MatchString(form.Description) || toolname.Has(tool.Name, "sql") ||
		mentionsSQL().MatchString(tool.Description) && !toolname.Has(tool.Name, "search", "find")
	return toolname.Has(argument, "sql") || toolname.Has(argument, "query", "statement") && isSaid
}

func sqlJobs(tool Tool, argument string) (jobs []*operation) {
	for _, statement := range statements {
		properties, required := map[string]any{}, []any{}
		for _, name := range statement.slots {
			kind := map[string]any{"type": "string"}
			if name == "amount" {
				kind = map[string]any{"type": "integer"}
			} else if strings.HasSuffix(name, "name") {
				kind["pattern"] = "^[a-z]+$"
			}
			properties[name], required = kind, append(required, name)
		}
		op := newOperation(statement.name, schema.FormOf(map[string]any{"type": "object", "properties": properties, "required": required}), nil)
		op.render = func(values map[string]any) map[string]any {
			var pairs []string
			for name, value := range values {
				pairs = append(pairs, "{"+name+"}", strings.ReplaceAll(fmt.Sprint(value), "'", "''"))
			}
			arguments, _ := tool.Form.Fit(map[string]any{argument: "SELECT 1"}).(map[string]any)
			if arguments == nil {
				arguments = map[string]any{}
			}
			arguments[argument] = strings.NewReplacer(pairs...).Replace(statement.text)
			return arguments
		}
		jobs = append(jobs, op)
	}
	return jobs
}
