package mask

import (
	"strconv"
	"testing"
)

const (
	oneID   = "0198a7c2-1f3e-7a10-9c41-5d2b8e6f0a11"
	otherID = "ffffffff-0000-4000-8000-000000000002"
)

func TestScanHidesWhatVaries(t *testing.T) {
	m := New(map[string]string{"HOME": "/w", "WORKSPACE": "/w/space", "UNSET": ""}).Keeping("order " + otherID)
	for text, want := range map[string]string{
		"/w/space/a and /w/b":                               "$WORKSPACE/a and $HOME/b",
		"msg_" + oneID + " search_1_1766640000000 " + oneID: "msg_$ID1 search_1_$ID2 $ID1",
		"/tmp/pi-bash-00ff00ff00ff00ff.log":                 "/tmp/pi-bash-$ID1.log",
		"Chunk ID: 3fa2\nWall time: 0.0512 seconds\nok":     "Chunk ID: $CHUNK\nWall time: $TIME\nok",
		otherID: otherID,
		"req-9c41e 2026-03-14T21:07:52Z da39a3ee5e6b4b0d3255bfef95601890afd80709": "req-9c41e 2026-03-14T21:07:52Z da39a3ee5e6b4b0d3255bfef95601890afd80709",
	} {
		if got := m.Scan().Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSwapGivesTheOtherSidesPathsAndIDs(t *testing.T) {
	base, head := New(map[string]string{"REV": "/base"}).Scan(), New(map[string]string{"REV": "/head"}).Scan()
	if a, b := base.Hide("/base "+oneID), head.Hide("/head "+otherID); a != b {
		t.Fatalf("%q differs from %q", a, b)
	}
	if got := base.SwapTo(head)("read /base/x in " + oneID); got != "read /head/x in "+otherID {
		t.Errorf("got %q", got)
	}
}

func TestRestoreUndoesHideInJSON(t *testing.T) {
	scan := New(map[string]string{"WORKSPACE": `/a "b"`}).Scan()
	for n := range 12 {
		scan.Hide(strconv.Itoa(1766640000001 + n))
	}
	if got := scan.Restore(`["$WORKSPACE/x","$ID1","$ID12"]`); got != `["/a \"b\"/x","1766640000001","1766640000012"]` {
		t.Errorf("got %s", got)
	}
}
