package patience_test

import (
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/subject/patience"
)

func TestOnlyAKindThatHasHungGetsTheShortLimit(t *testing.T) {
	limiter := patience.Limiter{Rule: patience.Rule{Factor: 20, Floor: 2 * time.Second, Round: time.Second}}
	if limiter.HasHung() {
		t.Error("a new limiter has seen a hang")
	}
	limiter.NoteHang("read")
	if !limiter.HasHung() {
		t.Error("the hang is forgotten")
	}
	for name, c := range map[string]struct {
		kinds       []string
		usual, want time.Duration
	}{
		"another kind":     {kinds: []string{"write"}, usual: time.Millisecond, want: time.Minute},
		"a quick subject":  {kinds: []string{"read"}, usual: time.Millisecond, want: 2 * time.Second},
		"one of two kinds": {kinds: []string{"write", "read"}, usual: time.Millisecond, want: 2 * time.Second},
		"a slower subject": {kinds: []string{"read"}, usual: 260 * time.Millisecond, want: 5 * time.Second},
		"a very slow one":  {kinds: []string{"read"}, usual: 10 * time.Second, want: time.Minute},
	} {
		if got := limiter.Limit(time.Minute, c.usual, c.kinds...); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
