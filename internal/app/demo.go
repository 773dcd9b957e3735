package app

import (
	"context"
	"os"

	"github.com/benchbot/benchbot/internal/setup/demo"
)

// Demo runs the ordinary comparison on the demo's repository, which it removes afterwards.
func Demo(ctx context.Context, console Console, out string) (Outcome, error) {
	repo, err := os.MkdirTemp("", "benchbot-demo-")
	if err != nil {
		return Outcome{}, err
	}
	defer removeAll(repo)
	cfg, err := demo.Create(ctx, repo)
	if err != nil {
		return Outcome{}, err
	}
	if out = console.Abs(out); out == "" {
		if out, err = newReportDir(console.Dir); err != nil {
			return Outcome{}, err
		}
	}
	console.Dir = repo
	return Compare(ctx, console, Comparison{Base: demo.Base, Head: demo.Head, Config: cfg, Out: out, Command: "bot demo"})
}
