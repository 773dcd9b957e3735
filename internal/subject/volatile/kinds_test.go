package volatile_test

import (
	"testing"

	"github.com/benchbot/benchbot/internal/subject/volatile"
)

func TestOnlyTimesAndIDsThatWereNotSentAreReplaced(t *testing.T) {
	const sent = "7c1f5e55-93d2-4b6e-a8f0-000000000000"
	const kept = sent + " mark1a2b3c4d 503 main.go:1:23"
	text := "2026-03-14T09:30:00.12Z 2026-03-14 09:30 1798227769764 9ACAD6FA-66A5-46A9-B228-97E52A11AC3B " + kept
	if got, want := volatile.ReplaceTimesAndIDs(text, sent, "_"), "_ _ _ _ _ "+kept; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnAddressLosesItsLongIDs(t *testing.T) {
	got := volatile.HideIDsInAddress("shop://v2/9acad6fa-66a5-46a9-b228-97e52a11ac3b/orders/1798227/page/12")
	if got != "shop://v2/<id>/orders/<id>/page/12" {
		t.Errorf("got %s", got)
	}
}

func TestWhatDriftsFromRunToRunIsHidden(t *testing.T) {
	for _, text := range []string{
		"2026-03-14", "2026-03-14T21:07:52.5Z", "Sat, 14 Mar 2026", "9:07:52", "1.5 ms", "1798227769", "1798227769764",
		"0xc000123456", "localhost:8080",
	} {
		if got := volatile.HideDrifting("row 12 at " + text); got != "row 12 at "+volatile.Placeholder {
			t.Errorf("%s gives %q", text, got)
		}
	}
}
