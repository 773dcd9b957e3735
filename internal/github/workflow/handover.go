package workflow

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/exit"
)

// handOver sets the outputs from which the later jobs learn the plan.
//
// The runner masks each line of a secret, and drops a job's output that holds a masked text. A JSON secret
// has lines such as "{" and "],". So each JSON output has a twin without such marks, which our workflows use.
func (j *job) handOver(p *jobPlan) {
	// The runner prints a job's inputs, and a failure may quote the pull request.
	j.output("plan", strings.ReplaceAll(encode(p), "#", `\u0023`))
	j.output("plan_hex", hex.EncodeToString([]byte(encode(p))))
	if !p.measures() {
		return
	}
	type entry struct {
		Shard int    `json:"shard"`
		Group string `json:"group"`
	}
	var entries []entry
	var shards []string
	for shard := 1; shard <= p.Shards; shard++ {
		entries = append(entries, entry{Shard: shard, Group: fmt.Sprintf("%s-%d", p.group(), shard)})
		shards = append(shards, strconv.Itoa(shard))
	}
	j.output("matrix", encode(map[string]any{"include": entries}))
	j.output("shard_list", strings.Join(shards, ","))
	j.output("group", p.group())
	if name := j.jsonVariable(); name != "" && j.inputs.mode == modePlan {
		j.log.Printf("If %s is a secret, the runner drops the outputs plan and matrix. Use plan_hex, shard_list and group, "+
			"as the workflow that `bot init` writes does.", name)
	}
}

// jsonVariable names a variable that holds a brace on a line of its own, if there is one.
func (j *job) jsonVariable() string {
	for _, entry := range j.console.Host.Environ {
		name, value, _ := strings.Cut(entry, "=")
		if strings.Contains(value, "\n") && slices.Contains(strings.Fields(value), "{") {
			return name
		}
	}
	return ""
}

// group names the measuring jobs that cancel each other: those of one status of one pull request.
func (p *jobPlan) group() string {
	if p.PR == 0 || p.Superseded || p.Source == fromQueue {
		return p.statusName() + "-run-" + cmp.Or(p.RunID, "0")
	}
	return fmt.Sprint(p.statusName(), "-pr-", p.PR)
}

// readPlan takes either form of the plan job's output.
func readPlan(input string, p *jobPlan) error {
	data, err := hex.DecodeString(input)
	if err != nil {
		data = []byte(input)
	}
	if json.Unmarshal(data, p) != nil || p.Started.IsZero() {
		return exit.Usagef("the input plan is not the plan job's output plan_hex or plan")
	}
	return nil
}

// encode is for values that JSON can always hold.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
