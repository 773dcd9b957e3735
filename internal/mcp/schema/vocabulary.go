package schema

import "slices"

// Vocabulary has the keywords and the names of types by which schemas are compared.
// It lacks $defs, which must be spelt as the references to it are.
var Vocabulary = slices.Concat(typeNames, conditionKeywords, []string{
	"$ref", "allOf", "anyOf", "oneOf", "type", "nullable", "const", "enum", "default", "description",
	"properties", "required", "additionalProperties", "propertyNames", "minProperties", "maxProperties",
	"items", "prefixItems", "minItems", "maxItems", "uniqueItems", "pattern", "format", "minLength", "maxLength",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
})
