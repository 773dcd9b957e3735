package cases

import (
	"testing"

	"github.com/benchbot/benchbot/fixtures"
)

func TestALargeCaseHasItsTextOnlyInFull(t *testing.T) {
	sizeOf := func(c Case) int {
		stdin, err := c.Stdin()
		if err != nil {
			t.Fatal(err)
		}
		size := len(stdin)
		for _, text := range c.Files {
			size += len(text)
		}
		return size
	}
	const large = 190 << 10
	found := 0
	for _, c := range (builder{fixtures.Session{}, fixtures.ClaudeCode}).hardInput() {
		full := c.InFull()
		if sizeOf(c) > large || full.Large != (sizeOf(full) > large) || full.Case != c.Case {
			t.Errorf("%s has %d bytes, and %s has %d in full", c.Case, sizeOf(c), full.Case, sizeOf(full))
		}
		if full.Large {
			found++
		}
	}
	if found != 5 {
		t.Errorf("%d cases are large, want 5", found)
	}
}
