package scene_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/calls/scene"
	"github.com/benchbot/benchbot/bench/toolcheck/toolcheckconfig"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

func drawScene(t *rapid.T) (s scene.Scene, chosen []int) {
	whens := []string{"", toolcheckconfig.AtOnce, toolcheckconfig.AfterRestart}
	for i := range rapid.IntRange(1, 10).Draw(t, "steps") {
		step := scene.Step{Number: i + 1}
		if i > 0 {
			step.Needs = rapid.SliceOfN(rapid.IntRange(1, i), 0, 2).Draw(t, "needs")
			step.When = rapid.SampledFrom(whens).Draw(t, "when")
		}
		if rapid.Bool().Draw(t, "chosen") {
			chosen = append(chosen, step.Number)
		}
		s.Steps = append(s.Steps, step)
	}
	return s, chosen
}

func TestOnlyKeepsTheChosenStepsAndWhatTheyNeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, chosen := drawScene(t)
		wanted := slices.Clone(chosen)
		for next := 0; next < len(wanted); next++ {
			wanted = append(wanted, whole.Step(wanted[next]).Needs...)
		}
		slices.Sort(wanted)
		var kept []int
		for _, step := range whole.Only(chosen...).Steps {
			kept = append(kept, step.Number)
		}
		if wanted = slices.Compact(wanted); !slices.Equal(kept, wanted) {
			t.Fatalf("kept %v of %v, want %v", kept, chosen, wanted)
		}
	})
}

// Two steps that are left are apart by a restart, or are sent at once, only if they were in the whole scene.
func TestOnlyKeepsWhatLiesBetweenTwoSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, chosen := drawScene(t)
		steps := whole.Only(chosen...).Steps
		for i, step := range steps {
			want := ""
			if i > 0 {
				want = whenAcross(whole.Steps[steps[i-1].Number:step.Number])
			}
			if step.When != want {
				t.Fatalf("step %d has %q, want %q", step.Number, step.When, want)
			}
		}
	})
}

// whenAcross gives the When of the last of those steps, once the others are left out.
func whenAcross(steps []scene.Step) string {
	switch {
	case slices.ContainsFunc(steps, func(step scene.Step) bool { return step.When == toolcheckconfig.AfterRestart }):
		return toolcheckconfig.AfterRestart
	case slices.ContainsFunc(steps, func(step scene.Step) bool { return step.When == "" }):
		return ""
	}
	return toolcheckconfig.AtOnce
}
