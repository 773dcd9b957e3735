//go:build e2e

package benchmarks_test

import (
	"os"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestMain(m *testing.M) { os.Exit(testbot.RunOffline(m)) }
