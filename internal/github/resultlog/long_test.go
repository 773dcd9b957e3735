//go:build e2e

package resultlog_test

import (
	"flag"
	"testing"
)

var runs = flag.Int("runs", 12, "how many runs the test of rotation appends; 1000 takes minutes")

// The work grows with the square of the writers, since each lost race is run again.
func TestLongTwelveWritersAtOnceLoseNothing(t *testing.T) { raceWriters(t, 12) }

func TestLongFourPublishersRotateALog(t *testing.T) { raceToRotate(t, 4, *runs) }
