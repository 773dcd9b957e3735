//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v4"

	"github.com/benchbot/benchbot/internal/app/plan"
)

const (
	releasedFile = "testdata/released.txt"
	moduleRoot   = "../.."
)

var release = flag.Bool("release", false, "add today's interface to "+releasedFile)

// What a release offered, every later version offers. Lines are added to the file, and never removed.
func TestNothingThatWasReleasedIsGone(t *testing.T) {
	data, err := os.ReadFile(releasedFile)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Split(strings.TrimSpace(string(data)), "\n")
	offered := slices.Concat(commandLines(commandTree()), toolLines(), actionLines(t))
	for _, key := range plan.ConfigFormat.Keys() {
		offered = append(offered, "config "+key)
	}
	for _, line := range released {
		if !slices.Contains(offered, line) {
			t.Errorf("this was released, and is gone or changed: %s", line)
		}
	}
	if *release && !t.Failed() {
		slices.Sort(offered)
		if err := os.WriteFile(releasedFile, []byte(strings.Join(slices.Compact(offered), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func commandLines(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	command.InitDefaultVersionFlag()
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("flag %s --%s %s", command.CommandPath(), f.Name, f.Value.Type()))
	})
	for _, child := range command.Commands() {
		lines = append(lines, commandLines(child)...)
	}
	return lines
}

// toolLines reads the reference tools' help, since they parse their own flags.
func toolLines() (lines []string) {
	for _, tool := range referenceTools {
		var help strings.Builder
		tool.main([]string{"--help"}, strings.NewReader(""), &help, &help)
		for _, match := range regexp.MustCompile(`--([\w-]+)`).FindAllStringSubmatch(help.String(), -1) {
			lines = append(lines, fmt.Sprintf("flag bot tools %s --%s", tool.name, match[1]))
		}
	}
	return lines
}

func actionLines(t *testing.T) (lines []string) {
	var action struct{ Inputs, Outputs map[string]any }
	data, err := os.ReadFile(filepath.Join(moduleRoot, "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(data, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name := range action.Inputs {
		lines = append(lines, "input "+name)
	}
	for name := range action.Outputs {
		lines = append(lines, "output "+name)
	}
	return lines
}
