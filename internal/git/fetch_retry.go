package git

import (
	"context"
	"regexp"

	"github.com/cenkalti/backoff/v5"
)

var passingFault = regexp.MustCompile(`(?:returned error:|HTTP) (?:429|5\d\d)|Could not resolve host|Connection (?:reset|timed out)|early EOF`)

// Retry repeats a git command that talks to a server while it fails for a reason that may pass.
func Retry(ctx context.Context, command func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := command()
		if err != nil && !passingFault.MatchString(err.Error()) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithMaxTries(5))
	return err
}
