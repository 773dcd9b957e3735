package proc

import "errors"

// StartHeld always fails, since macOS cannot keep a program on one CPU.
func StartHeld(Command, int) (*Process, error) { return nil, errors.ErrUnsupported }

// CanHold reports whether StartHeld works here.
func CanHold() bool { return false }

func (*Process) peakBytes(maxRSS int64) int64 { return maxRSS }
