package testbot

import (
	"bytes"
	"runtime"
	"testing"
)

func TestTheBotsPeakLeavesOutTheTestsOwnMemory(t *testing.T) {
	const held = 150 << 20
	ballast := bytes.Repeat([]byte{1}, held)
	done, peak := NewRepo(t).BotWithPeak("no-such-command")
	runtime.KeepAlive(ballast)
	if peak < 1<<20 || peak > held/2 {
		t.Errorf("the peak is %d bytes, while the test holds %d", peak, held)
	}
	if done.Code == 0 || done.Stderr == "" {
		t.Errorf("the bot's failure was not passed on: %+v", done)
	}
}
