// Package roomy, when imported, gives a package's tests room to run quickly. They collect garbage as seldom as the bot
// does. More of them run at once than there are cores, since many wait for a subject. -parallel still sets the number.
package roomy

import (
	"flag"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
)

func init() {
	debug.SetGCPercent(400)
	testing.Init() // declares the flag
	if err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+4)); err != nil {
		panic(err)
	}
}
