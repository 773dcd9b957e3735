package mcp

import (
	"errors"
	"testing"
	"time"
)

func TestTheLimitShrinksAfterAHangButASlowCaseGetsItsTime(t *testing.T) {
	p := NewPatience(time.Minute, new(Pace))
	want := func(id string, limit time.Duration) {
		t.Helper()
		p.BeginCase(id)
		if got := p.Limit(); got != limit {
			t.Errorf("%s gets %s, not %s", id, got, limit)
		}
	}
	hang := func() { p.Note(p.Limit(), Hang(p.Limit())) }
	want("hangs", time.Minute)
	hang()
	want("slow", shortLimit)
	hang()

	p.BeginRep()
	want("hangs", shortLimit)
	for range manyHangs {
		hang()
	}
	want("hangs", shortestLimit)
	want("slow", time.Minute)
	p.Note(time.Minute, Reply{Took: 3 * time.Second})
	want("hangs", 30*time.Second)
}

func TestFullPatienceCountsLossesAndKeepsItsLimit(t *testing.T) {
	p := FullPatience(time.Minute)
	p.Note(time.Minute, Hang(time.Minute), Hang(time.Minute))
	p.Note(time.Minute, Crash(errors.New("gone")))
	if p.Limit() != time.Minute || p.Losses != 2 {
		t.Errorf("the limit is %s after %d losses", p.Limit(), p.Losses)
	}
}
