// Package mask has moved into package volatile.
package mask

import "github.com/benchbot/benchbot/internal/subject/volatile"

// The old names.
type (
	Mask = volatile.Mask
	Scan = volatile.Scan
)

// New is volatile.NewMask.
func New(values map[string]string) Mask { return volatile.NewMask(values) }
