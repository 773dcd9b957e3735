package app

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/app/progress"
)

func TestEveryPhaseIsAnnouncedWithATitle(t *testing.T) {
	for _, phase := range []result.Phase{result.Screen, result.Repeat, result.Confirm, result.Retest} {
		var shown strings.Builder
		m := &measurement{reporter: progress.New(&shown)}
		m.announce(phase, 40)
		if title, count, _ := strings.Cut(shown.String(), ": "); title == "" || count != "40 pairs\n" {
			t.Errorf("%s is announced as %q", phase, shown.String())
		}
	}
}
