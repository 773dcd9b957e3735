//go:build e2e

package toolcheck

import (
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/sequence"
	"github.com/benchbot/benchbot/internal/testing/courier"
)

func TestLongAWrappersFaultIsPrintedAsAScriptThatFailsOnHeadAlone(t *testing.T) {
	t.Parallel()
	c := onCourier{
		head:  []courier.Switch{courier.CreateRenamesTitle, courier.GetHidesSender, courier.UpdateSendsEmptyNote, courier.DeleteIgnoresErrors},
		cases: []string{"calls/create_parcel", "calls/get_parcel", "calls/update_parcel", "calls/delete_parcel"},
	}
	want := map[string]string{
		"calls/create_parcel": "no longer sends body.title", "calls/get_parcel": "does not show the reply's sender",
		"calls/update_parcel": "now also sends body.note", "calls/delete_parcel": "reports a success",
	}
	j := c.open(t).judge(t)
	j.wantWorse(t, want)

	c.keys, c.cases = "scripts:\n", nil
	var ids []string
	for id := range want {
		text, printed := j.scriptOf(t, id)
		c.keys += text
		for _, script := range printed {
			ids = append(ids, sequence.Prefix+script.ID)
		}
	}
	o := c.open(t)
	for _, id := range ids {
		base, head := o.pair(t, id, 1)
		if wantAllPassed(t, base); failuresOf(head) == "" {
			t.Errorf("%s passes on head:\n%s", id, c.keys)
		}
	}
}

func TestLongARequestThatBecomesValidIsBetter(t *testing.T) {
	t.Parallel()
	for id, fault := range map[string]courier.Switch{
		"calls/update_parcel": courier.UpdateUsesPut,
		"calls/create_parcel": courier.CreateSendsWeightAsText, // only a call with an optional argument shows it
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			j := onCourier{
				base: []courier.Switch{fault}, cases: []string{id},
				keys: "upstream: {openapi: openapi.yml}", files: map[string]string{"openapi.yml": courier.OpenAPI},
			}.open(t).judge(t)
			j.wantWorse(t, nil)
			j.wantVerdict(t, result.Improved)
		})
	}
}
