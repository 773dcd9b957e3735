package proc

import (
	"os"
	"strings"
	"unsafe"
)

// EraseInitialEnviron blanks the environment that this program was started with, which any process of the same
// user could read through /proc/PID/environ or ps. os.Getenv still works, since Go has a copy of its own.
// Call it first in main, before any variable is unset.
func EraseInitialEnviron() {
	values := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	// os.Args points into the system's block of arguments, and the variables follow the last of those.
	next := unsafe.Pointer(unsafe.StringData(os.Args[0])) //nolint:gosec // no call gives this address on every system
	for _, argument := range os.Args {
		next = unsafe.Add(next, len(argument)+1)
	}
	for {
		entry := cString(next)
		name, _, _ := strings.Cut(string(entry), "=")
		if _, isVariable := values[name]; !isVariable {
			break
		}
		next = unsafe.Add(next, len(entry)+1)
		if name+"=" != tagPrefix { // by which a bot above us finds its strays
			clear(entry)
		}
	}
	// C libraries read the blanked block, unless a variable is set anew.
	for name, value := range values {
		_ = os.Setenv(name, value) // it fails only for a name that nothing could ask for
	}
}

func cString(start unsafe.Pointer) []byte {
	length := 0
	for *(*byte)(unsafe.Add(start, length)) != 0 {
		length++
	}
	return unsafe.Slice((*byte)(start), length) //nolint:gosec // it ends before the NUL
}
