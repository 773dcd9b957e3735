package readtool

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"
	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/model/gateway"
	"github.com/benchbot/benchbot/internal/model/tokens"
)

// countTokens sets total_tokens and prompt_tokens. The system prompt and the tools' definitions are the same
// in every task, so a change in them shows once, in prompt_tokens, and the probe's total leaves them out.
func (r *run) countTokens(trial *result.Trial, record gateway.Record) {
	total := record.Tokens
	if r.isProbe() {
		total = max(0, total-record.Turns*record.Opening.Tokens)
	}
	trial.Values[result.TotalTokens] = float64(total)
	// Our loop opens alike on every model, so the probe's row speaks for them all. An agent may not.
	if r.isProbe() || r.isAgent() || !slices.Contains(readtoolconfig.Of(r.suite.config).Models, result.Probe) {
		trial.Values[result.PromptTokens] = float64(record.Opening.Tokens)
		trial.Parts = partsOf(record)
	}
}

// partsOf splits the definitions' tokens by tool, and by argument as "tool/argument".
// The judge leaves out a part that one side lacks, so adding either fails nothing.
func partsOf(record gateway.Record) map[string]float64 {
	parts := map[string]float64{}
	for _, tool := range record.Transcript.Tools {
		rest := record.Opening.Tools[tool.Name]
		gjson.Get(tool.Schema, "properties").ForEach(func(name, schema gjson.Result) bool {
			count := min(rest, tokens.Count(name.Raw+":"+schema.Raw))
			parts[tool.Name+"/"+name.Str], rest = float64(count), rest-count
			return true
		})
		parts[tool.Name] = float64(rest)
	}
	return parts
}

// levelOpenings charges head's trial on a model for base's system prompt and tools, in place of its own.
// Only the provider knows what they cost, but the two first requests differ in nothing else.
func levelOpenings(head *result.Trial, records map[result.Side]gateway.Record) {
	before, after := records[result.Base].Opening, records[result.Head].Opening
	unchanged := before.Tokens == after.Tokens && maps.Equal(before.Tools, after.Tools)
	if unchanged || before.Input == 0 || after.Input == 0 {
		return
	}
	added := records[result.Head].Turns * (after.Input - before.Input)
	head.Values[result.TotalTokens] = float64(max(0, records[result.Head].Tokens-added))
}
