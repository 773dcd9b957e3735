package guide

import (
	"slices"
	"strings"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// This file finds the ids that a result gives.

// idsIn finds the fields of a result that later calls could name its record by.
func idsIn(op *operation, a attempt) (ids []idField) {
	const mostIDs = 3
	if op.effect > reads || op.effect == reads && len(op.links()) > 0 {
		return nil
	}
	out := output.Read(a.Reply.Text)
	for _, field := range output.FieldsOf(out.Lines()) {
		value, found := "", false
		isKnown := slices.ContainsFunc(ids, func(id idField) bool { return id.label == field.Label })
		mayName := output.IsID(field.Label) || toolname.Has(field.Label, "code", "key", "number", "token", "ref", "name", "sku")
		if mayName && !isKnown && len(ids) < mostIDs {
			value, found = out.Find(field.Label, "", a.Call.Arguments)
		}
		isEcho := output.IsIn(a.Call.Arguments, value) && field.Label != "id" || len(planted.WordsIn(value)) > 0 && !output.IsID(field.Label)
		if found && !isEcho && strings.Trim(field.Label, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" {
			ids = append(ids, idField{label: field.Label, example: value})
		}
	}
	if value, found := out.Find("id", "", a.Call.Arguments); found && len(ids) == 0 && op.writes() && !isQuantity(value, a.Reply.Text, op) {
		ids = append(ids, idField{label: "id", example: value})
	}
	return ids
}

// isQuantity reports whether a number in prose says how much, as in "added 12 kg", and not which, as in "added task 12".
func isQuantity(value, text string, op *operation) bool {
	before, _, _ := strings.Cut(text, value)
	words := toolname.Stems(before)
	if strings.Trim(value, "0123456789") != "" || len(words) == 0 || strings.ContainsAny(before[len(before)-1:], "#[(") {
		return false
	}
	return !slices.Contains(slices.Concat(op.nouns, []string{"id", "no", "number", "as"}), words[len(words)-1])
}
