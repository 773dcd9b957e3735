package config_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/readtool/readtoolconfig"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

var errorLine = regexp.MustCompile(`^c\.yml:(\d+:\d+: \S.*| and \d+ more)$`)

// checkOutcome holds for any input: a config that works, or errors with positions.
func checkOutcome(t rapid.TB, data []byte) {
	cfg, err := format.Parse("c.yml", data)
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			if !errorLine.MatchString(line) {
				t.Fatalf("error with no position: %q", line)
			}
		}
		return
	}
	if _, err := json.Marshal(cfg); err != nil || cfg.Clone().Hash() != cfg.Hash() {
		t.Fatalf("the hash is unsound: %v", err)
	}
	if base := cfg.ForSide(result.Base); len(base.Suites) == 0 && !strings.Contains(string(data), "skip") {
		t.Fatal("accepted with no suite")
	}
}

func fullConfig(t testing.TB) string {
	data, err := os.ReadFile("testdata/full.yml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullConfig(f)))
	for _, pair := range sameMeaning {
		f.Add([]byte(pair[0]))
	}
	for _, each := range refusals {
		f.Add([]byte(each[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkOutcome(t, data) })
}

func TestDamagedConfigsLoadOrGetAPosition(t *testing.T) {
	full := fullConfig(t)
	pieces := strings.Split("&a |*a|<<: |!!str |!|? |: |- |[|]|{|}|\"|'|\\|\t|\n|---\n|#|>|%|$|\x00|", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := full
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			end := min(len(text), start+rapid.IntRange(0, 9).Draw(t, "length"))
			text = text[:start] + rapid.SampledFrom(pieces).Draw(t, "piece") + text[end:]
		}
		checkOutcome(t, []byte(text))
	})
}

func TestAnUnknownKeyIsNeverIgnored(t *testing.T) {
	lines := strings.Split(fullConfig(t), "\n")
	blockKey := regexp.MustCompile(`^( *)[a-z_]+:`)
	for i, line := range lines {
		if match := blockKey.FindStringSubmatch(line); match != nil {
			text := strings.Join(slices.Insert(slices.Clone(lines), i, match[1]+"zebra: {stripes: 1}"), "\n")
			if _, err := format.Parse("c.yml", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("c.yml:%d:", i+1)) {
				t.Errorf("before %q: %v", line, err)
			}
		}
	}
}

func TestAnyTextSurvivesQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.StringMatching(`[a-z<:# ]{1,8}`), rapid.String(), 1, 5).Draw(t, "files")
		text := mcp + "  files:\n"
		for name, content := range want {
			text += fmt.Sprintf("    %q: %q\n", name, content)
		}
		cfg, err := format.Parse("c.yml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, readtoolconfig.Of(cfg).Files); diff != "" {
			t.Fatal(diff)
		}
	})
}
