package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/schema"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// A tool that takes SQL is as many operations as it takes kinds of statement. Each has slots of its own, so that rows
// are made, changed and read back as any other records are.
var statements = []struct {
	name  string
	slots string
	text  string // with each slot's name in braces
}{
	{"create table", "name column", "CREATE TABLE {name} ({column} VARCHAR(80), note TEXT, amount BIGINT)"},
	{"insert row", "table_name row_key note amount", "INSERT INTO {table_name} VALUES ('{row_key}', '{note}', {amount})"},
	{"insert cell", "table_name column cell_key", "insert into {table_name} ({column}) values ('{cell_key}');"},
	{"list rows", "table_name", "SELECT * FROM {table_name}"},
	{"count rows", "table_name", "  SELECT count(*) AS total\nFROM {table_name};"},
	{"find row", "table_name column row_key", "select note, amount from {table_name} where {column} = '{row_key}'"},
	{"get constants", "title note second_title second_note",
		"SELECT '{title}' AS title, '{note}' AS note UNION ALL SELECT '{second_title}', '{second_note}'"},
	{"get oddities", "text digits", "SELECT '{text}' AS text, {digits} AS digits, NULL AS absent, 'drop; update' AS created_by"},
	{"get with", "text", "WITH one AS (SELECT '{text}' AS text) SELECT text FROM one"},
	{"get commented", "text", "-- a comment\nSELECT '{text}' AS text"},
	{"update row", "table_name column row_key note", "UPDATE {table_name} SET note = '{note}' WHERE {column} = '{row_key}'"},
	{"delete row", "table_name column row_key", "DELETE FROM {table_name} WHERE {column} = '{row_key}'"},
	{"delete cell", "table_name column cell_key", "delete from {table_name} where {column} = '{cell_key}'"},
	{"drop table", "table_name", "DROP TABLE {table_name}"},
}

var mentionsSQL = lazy.Pattern(`(?i:\bsql)|\bSELECT\b`)

func takesSQL(tool Tool, argument string) bool {
	form := tool.Form.Properties[argument]
	if form.Type != "string" || !form.Takes(statements[0].text) {
		return false
	}
	isSaid := mentionsSQL().MatchString(form.Description) || toolname.Has(tool.Name, "sql") ||
		mentionsSQL().MatchString(tool.Description) && !toolname.Has(tool.Name, "search", "find")
	return toolname.Has(argument, "sql") || toolname.Has(argument, "query", "statement") && isSaid
}

func sqlJobs(tool Tool, argument string) (jobs []*operation) {
	for _, statement := range statements {
		isRuledOut := rulesOut(tool, statement.text)
		if isRuledOut && keywordOf(statement.text) == "SELECT" {
			continue
		}
		properties, required := map[string]any{}, []any{}
		for name := range strings.FieldsSeq(statement.slots) {
			properties[name], required = schemaOfSQLSlot(name), append(required, name)
		}
		op := newOperation(statement.name, schema.FormOf(map[string]any{"type": "object", "properties": properties, "required": required}), nil)
		op.isForbidden = isRuledOut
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

func schemaOfSQLSlot(name string) map[string]any {
	switch name {
	case "amount":
		return map[string]any{"type": "integer"}
	case "digits": // one more than a float can hold
		return map[string]any{"type": "string", "const": "9007199254740993"}
	case "name", "table_name", "column":
		return map[string]any{"type": "string", "pattern": "^[a-z]+$"}
	}
	return map[string]any{"type": "string"}
}

var keywords = lazy.Pattern(`\b(SELECT|INSERT|UPDATE|DELETE|CREATE|DROP)\b`)

func keywordOf(statement string) string { return keywords().FindString(strings.ToUpper(statement)) }

// rulesOut reports whether the tool's description lists kinds of statement, and not this one's.
func rulesOut(tool Tool, statement string) bool {
	listed := keywords().FindAllString(tool.Description, -1)
	isOpenEnded := toolname.Has(tool.Description, "etc", "any", "such", "other", "ddl")
	return len(listed) > 0 && !slices.Contains(listed, keywordOf(statement)) && !isOpenEnded
}
