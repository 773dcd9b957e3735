package upstream

import (
	"slices"
	"testing"

	"github.com/benchbot/benchbot/internal/plainjson"
)

func TestCodeThatCallsItselfGetsAReplyThatEnds(t *testing.T) {
	root := new(Shape)
	clue{Path: slices.Repeat([]string{"children", "0"}, 4), Use: "read"}.apply(root, nil)
	reply, _ := root.Fill(Filling{Items: new(1), InnerItems: new(1)})
	if got, want := plainjson.Text(reply), `{"children":[{"children":[{"children":[]}]}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
