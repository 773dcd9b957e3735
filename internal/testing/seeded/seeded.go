// Package seeded, when imported, makes a package's property tests repeatable.
// The command line is parsed later, so -rapid.seed still chooses another seed, and 0 a random one.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
