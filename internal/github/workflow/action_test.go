package workflow

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

type actionStep struct {
	ID, Uses, Run string
	Env           map[string]string
}

func readAction(t *testing.T) (action actionFile) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(contents(filepath.Join(testbot.Root(t), "action.yml"))), &action); err != nil || len(action.Runs.Steps) == 0 {
		t.Fatalf("action.yml has no steps: %v", err)
	}
	return action
}

// GitHub gives a composite action's steps no INPUT_ variables, but act does, so no run under act would miss one.
func TestActionMapsEveryInputWithOurDefault(t *testing.T) {
	action := readAction(t)
	bot := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s actionStep) bool { return s.ID == "bot" })]
	declared, want := map[string]string{}, maps.Clone(inputDefaults)
	want["token"] = "${{ github.token }}"
	for name, input := range action.Inputs {
		declared[name] = input.Default
		if got := bot.Env["INPUT_"+strings.ToUpper(name)]; got != "${{ inputs."+name+" }}" {
			t.Errorf("the input %s reaches the bot as %q", name, got)
		}
	}
	if diff := cmp.Diff(want, declared); diff != "" {
		t.Error(diff)
	}
}

func TestActionPinsItsStepsAndExpandsNothingInAScript(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") || (step.Uses != "" && !regexp.MustCompile(`@[0-9a-f]{40}$`).MatchString(step.Uses)) {
			t.Errorf("action.yml has the step %+v", step)
		}
	}
}

func TestDocsListEveryInput(t *testing.T) {
	docs := contents(filepath.Join(testbot.Root(t), "docs", "github.md"))
	for name, value := range inputDefaults {
		row := "| `" + name + "` |"
		if value != "" {
			row += " `" + value + "` |"
		}
		if !strings.Contains(docs, row) {
			t.Errorf("docs/github.md has no row %s", row)
		}
	}
}
