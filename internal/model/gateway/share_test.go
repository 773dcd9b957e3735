package gateway

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/subject/volatile"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
)

func TestReplayUsesTheFollowersPathsAndIDs(t *testing.T) {
	eachProtocol(t, func(t *testing.T, a agent) {
		r := newRig(t, func(r request) reply {
			if len(r.Results) == 1 {
				return reply{Calls: []fakeprovider.Call{{Name: "read", Arguments: fmt.Sprintf(`{"path":%q}`, r.Results[0])}}}
			}
			return readThenEcho(r)
		})
		tape := &Tape{}
		side := func(rev, id string, trial Trial) Record {
			var asked string
			a.tool = func(arguments string) string {
				asked = arguments
				return rev + "/spill-" + id
			}
			trial.Mask = volatile.NewMask(map[string]string{"REV": rev})
			record := a.run(r, trial)
			if want := fmt.Sprintf(`{"path":"%s/spill-%s"}`, rev, id); asked != want {
				t.Errorf("the tool was asked %s, want %s", asked, want)
			}
			record.Transcript.Steps = record.Transcript.Steps[:2] // the prose keeps its id
			return record
		}
		first := side("/scratch/base", "1111111111111111", Trial{Record: tape})
		second := side("/scratch/head", "2222222222222222", Trial{Replay: tape})
		if second.Usage != (result.Usage{SharedCalls: 3}) || second.Tokens != first.Tokens || r.upstream.Served().Requests != 3 {
			t.Errorf("second side: %+v", second)
		}
		if diff := cmp.Diff(first.Transcript, second.Transcript); diff != "" {
			t.Error(diff)
		}
	})
}

func TestSharingEndsAtTheFirstDifference(t *testing.T) {
	r, tape := newRig(t, readThenEcho), &Tape{}
	chatAgent.run(r, Trial{Record: tape})
	changed := chatAgent
	changed.tool = returning("other contents")
	if record := changed.run(r, Trial{Replay: tape}); record.Usage.SharedCalls != 1 || record.Usage.ModelCalls != 1 || record.Final != "other contents" {
		t.Errorf("record %+v", record)
	}
}

func TestFailuresAreNotShared(t *testing.T) {
	r, tape := newRig(t, failingFirst(reply{Status: 403})), &Tape{}
	first, second := chatAgent.run(r, Trial{Record: tape}), chatAgent.run(r, Trial{Replay: tape})
	if first.Err == nil || second.Err != nil || second.Usage.SharedCalls != 0 {
		t.Errorf("first %v, second %+v", first.Err, second)
	}
}

func TestReplayIsChargedTheLatency(t *testing.T) {
	t.Parallel()
	const latency = 300 * time.Millisecond
	r := newRig(t, always(reply{Text: "answer", Delay: latency}))
	for _, limit := range []time.Duration{time.Minute, latency} {
		tape := &Tape{}
		chatAgent.run(r, Trial{Record: tape})
		record := chatAgent.run(r, Trial{Replay: tape, Timeout: limit})
		if timedOut := record.Err != nil && strings.Contains(record.Err.Error(), "timed out"); record.Wall < latency || timedOut != (limit == latency) {
			t.Errorf("limit %s: wall %s, error %v", limit, record.Wall, record.Err)
		}
	}
}

// The model picks one of three files, and is right with a chance that depends on what it read.
// One file reads differently on head, so some pairs share all calls and some diverge.
func TestSharingLeavesEachSidesDistributionAlone(t *testing.T) {
	t.Parallel()
	const pairs = 600
	contents := map[result.Side][]string{result.Base: {"clear", "vague", "vague"}, result.Head: {"clear", "vague", "clear"}}
	chance := map[string]float64{"clear": 0.9, "vague": 0.3}
	for _, share := range []bool{false, true} {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(1, 2))
		r := newRig(t, func(r request) reply {
			mu.Lock()
			defer mu.Unlock()
			if len(r.Results) == 0 {
				return reply{Calls: []fakeprovider.Call{{Name: "read", Arguments: fmt.Sprint(random.IntN(3))}}}
			}
			return reply{Text: fmt.Sprint(random.Float64() < chance[r.Results[0]])}
		})
		seen, shared := map[string]float64{}, 0
		for pair := range pairs {
			lead, tape := []result.Side{result.Base, result.Head}[pair%2], &Tape{}
			if !share {
				tape = nil
			}
			for i, trial := range []Trial{{Record: tape}, {Replay: tape}} {
				side, a := []result.Side{lead, lead.Other()}[i], chatAgent
				a.tool = func(file string) string { return contents[side][file[0]-'0'] }
				record := a.run(r, trial)
				seen[fmt.Sprintf("%s %s %s", side, record.Transcript.Steps[0].Arguments, record.Final)]++
				shared += record.Usage.SharedCalls
			}
		}
		for side, files := range contents {
			chiSquare := 0.0
			for file, text := range files {
				for right, p := range map[bool]float64{true: chance[text], false: 1 - chance[text]} {
					expected := pairs * p / 3
					chiSquare += math.Pow(seen[fmt.Sprintf("%s %d %t", side, file, right)]-expected, 2) / expected
				}
			}
			if chiSquare > 15.09 { // the 1% point at 5 degrees of freedom
				t.Errorf("share %t: %s is off its true distribution: chi-square %.1f, counts %v", share, side, chiSquare, seen)
			}
		}
		if (shared > pairs*3/2) != share {
			t.Errorf("share %t: %d calls were shared", share, shared)
		}
	}
}
