package volatile

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

const (
	oneID   = "0198a7c2-1f3e-7a10-9c41-5d2b8e6f0a11"
	otherID = "ffffffff-0000-4000-8000-000000000002"
)

var now = strconv.FormatInt(time.Now().UnixMilli(), 10)

func TestScanHidesWhatVaries(t *testing.T) {
	m := NewMask(map[string]string{"HOME": "/w", "WORKSPACE": "/w/space", "UNSET": ""}).Keeping("order " + otherID)
	for text, want := range map[string]string{
		"/w/space/a and /w/b":                             "$WORKSPACE/a and $HOME/b",
		"msg_" + oneID + " search_1_" + now + " " + oneID: "msg_$ID1 search_1_$ID2 $ID1",
		"/tmp/pi-bash-00ff00ff00ff00ff.log":               "/tmp/pi-bash-$ID1.log",
		"Chunk ID: 3fa2\nWall time: 0.0512 seconds\nok":   "Chunk ID: $CHUNK\nWall time: $TIME\nok",
		otherID: otherID,
		"req-9c41e 2026-03-14T21:07:52Z da39a3ee5e6b4b0d3255bfef95601890afd80709": "req-9c41e 2026-03-14T21:07:52Z da39a3ee5e6b4b0d3255bfef95601890afd80709",
	} {
		if got := m.Scan().Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSwapGivesTheOtherSidesPathsAndIDs(t *testing.T) {
	base, head := NewMask(map[string]string{"REV": "/base"}).Scan(), NewMask(map[string]string{"REV": "/head"}).Scan()
	if a, b := base.Hide("/base "+oneID), head.Hide("/head "+otherID); a != b {
		t.Fatalf("%q differs from %q", a, b)
	}
	if got := base.SwapTo(head)("read /base/x in " + oneID); got != "read /head/x in "+otherID {
		t.Errorf("got %q", got)
	}
}

func TestRestoreUndoesHideInJSON(t *testing.T) {
	if got := NewMask(map[string]string{"WORKSPACE": `/a "b"`}).Restore(`["$WORKSPACE/x"]`); got != `["/a \"b\"/x"]` {
		t.Errorf("got %s", got)
	}
}

func TestNumbersThatAreDataStay(t *testing.T) {
	for _, text := range []string{
		`{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}`,
		`{"default":1000000000000,"multipleOf":0.1234567890123456,"share":0.` + now + `}`,
		`card 4111111111111111, barcode 1234567890128`,
	} {
		if got := (Mask{}).Scan().Hide(text); got != text {
			t.Errorf("Hide(%s) = %s", text, got)
		}
	}
}

func TestJSONStaysValid(t *testing.T) {
	atoms := []string{now, "-" + now, now + ".5", "1e" + now, "1e-" + now, "9007199254740991", "12345678901234e5",
		`"` + oneID + `"`, `"00ff00ff00ff00ff"`, `"\f0ff00ff00ff00ff"`, `"\u00ff00ff00ff00ff"`, `"/w/Runtime: 12ms"`}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.SampledFrom(atoms)).Draw(t, "values")
		inner := "[" + strings.Join(values, rapid.SampledFrom([]string{",", ", ", ",\n"}).Draw(t, "comma")) + "]"
		outer, _ := json.Marshal(inner)
		scan := NewMask(map[string]string{"HOME": "/w"}).Scan()
		var unwrapped string
		err := json.Unmarshal([]byte(scan.Hide(string(outer))), &unwrapped)
		if hidden := scan.Hide(inner); !json.Valid([]byte(hidden)) || err != nil || !json.Valid([]byte(unwrapped)) {
			t.Fatalf("%s became %s, and within a string %s (%v)", inner, hidden, unwrapped, err)
		}
	})
}
