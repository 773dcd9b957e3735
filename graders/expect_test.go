package graders_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/graders"
)

func TestExpect(t *testing.T) {
	for name, c := range map[string]struct {
		contains, matches, notMatches []string
		verdicts
	}{
		"all three": {[]string{"ETA"}, []string{`\d+ minutes`}, []string{"cannot"}, verdicts{
			right: []string{"ETA is 70 minutes.", "**eta**: **70**\u00a0Minutes"},
			wrong: []string{"ETA unknown", "70 minutes", "Details in 70 minutes.", "Cannot say; ETA 70 minutes"},
		}},
		"numbers":     {contains: []string{"412"}, verdicts: verdicts{right: []string{"4120, no: 412."}, wrong: []string{"4120", "1,412"}}},
		"punctuation": {contains: []string{"it's re-run"}, verdicts: verdicts{right: []string{"It’s\nre‑run"}}},
		"markup":      {contains: []string{"**"}, verdicts: verdicts{right: []string{"**a**"}, wrong: []string{"a"}}},
		"exact case":  {matches: []string{`(?-i)^OK$`}, verdicts: verdicts{right: []string{"OK\n"}, wrong: []string{"ok"}}},
		"silence":     {notMatches: []string{"sorry"}, verdicts: verdicts{right: []string{"Done."}, wrong: []string{" \n"}}},
	} {
		g, err := graders.Expect(c.contains, c.matches, c.notMatches)
		if err != nil {
			t.Fatal(err)
		}
		c.check(t, name, g.Reply)
	}
}

func TestExpectRefusesWhatCannotGrade(t *testing.T) {
	for want, lists := range map[string][3][]string{
		"nothing is expected": {},
		"empty text":          {{" "}},
		`pattern "("`:         {nil, nil, {"("}},
	} {
		if _, err := graders.Expect(lists[0], lists[1], lists[2]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
