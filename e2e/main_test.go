//go:build e2e

package e2e_test

import (
	"os"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestMain(m *testing.M) { os.Exit(testbot.RunOffline(m)) }
