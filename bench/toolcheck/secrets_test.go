package toolcheck

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/live"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/surface"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/secrets"
)

// A keep_env value is often a plain word or number, such as a port, a log level or a profile called "default".
func TestLabelsShowAFaultWhicheverOfTheirWordsIsASecret(t *testing.T) {
	t.Parallel()
	withPort := redeclare(addItem, `"name": {"type": "string"}`, `"name": {"type": "string"}, "port": {"default": 8080}`)
	sound := comparison{}.openLabel(t, largerShop(withPort))
	for _, fault := range interfaceFaults {
		cell := result.CellID{Suite: suiteName, Case: surface.Prefix + fault.id}
		base := sound.trials(t, cell.Case, 1, result.Head)[0]
		head := comparison{}.openLabel(t, largerShop(withPort, fault.plant)).trials(t, cell.Case, 1, result.Head)[0]
		words := regexp.MustCompile(`[[:alnum:]]{4,}`).FindAllString(base.Stored+head.Stored, -1)
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			before, after := storedWithSecret(base, word), storedWithSecret(head, word)
			must(t, Definition.CompareLabels(result.Run{}, cell, before, after))
			if check.List(after[0].Checks).Passed(check.Check{Name: fault.check}) {
				t.Errorf("with the secret %q, %s passes", word, fault.check)
			}
		}
	}
}

func storedWithSecret(trial result.Trial, secret string) []*result.Trial {
	stored := live.Decode[result.Trial](plainjson.Text(trial))
	secrets.New(map[string]string{"KEPT": secret}).HideInTrial(&stored, Definition.Vocabulary...)
	return []*result.Trial{&stored}
}

func TestWhatAScriptLearnsHoldsNoWordOfASecret(t *testing.T) {
	t.Setenv("SITE", "walrus.ibex")
	root := t.TempDir()
	c := comparison{keys: "scripts: {id: get, calls: {tool: get_item, arguments: {id: 1}, expect: {same: true}}}"}
	server := shop(replying(getItem, textReply("from walrus.ibex $RANDOM")))
	config := "keep_env: [SITE]\n" + c.config()
	c.checkOut(t, root, result.Base, server)
	c.checkOut(t, root, result.Head, server)
	o, _ := startOn(t, root, map[result.Side]string{result.Base: config, result.Head: config}, c.runs)

	base, head := o.pair(t, "script/get", 1)
	if stored := plainjson.Text(head); strings.Contains(stored, "ibex") || !strings.Contains(stored, "$SITE") {
		t.Errorf("the trial is %s", stored)
	}
	cell := result.CellID{Suite: suiteName, Case: "script/get"}
	must(t, Definition.CompareLabels(o.run, cell, []*result.Trial{&base}, []*result.Trial{&head}))
	if !check.List(head.Checks).AllPass() {
		t.Errorf("as a label, head has %+v", head.Checks)
	}
}
