package filerun

import (
	"fmt"
	"path"
	"time"
)

// loss is what hangs and crashes have cost a side in the cases of one operation, such as edit.
type loss struct {
	cases int
	time  time.Duration
}

// maxLostCases is how many of an operation's cases may hang or crash before the rest can be given up.
const maxLostCases = 8

func (w *worker) noteLostCase(id string, took time.Duration) {
	operation := path.Dir(id)
	lost := w.losses[operation]
	w.losses[operation] = loss{cases: lost.cases + 1, time: lost.time + took}
}

// whyGivenUp says why a case is not run, or nothing. Those that hung show the fault, and each is repeated
// several times, so hundreds more would only cost hours. A case that has been run once is always run again.
func (r *Runner) whyGivenUp(id string, workers []*worker) string {
	if _, decided := r.givenUp[id]; decided || workers[0].Rep > 1 {
		return r.givenUp[id]
	}
	operation := path.Dir(id)
	for _, w := range workers {
		lost := w.losses[operation]
		if lost.cases >= maxLostCases && lost.time >= w.Config.Timeout/2 {
			r.givenUp[id] = fmt.Sprintf("%s hung or crashed in %d of the %s cases, so the rest were not run", w.Name, lost.cases, operation)
		}
	}
	return r.givenUp[id]
}
