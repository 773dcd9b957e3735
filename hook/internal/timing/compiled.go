package timing

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchbot/benchbot/internal/subject"
)

// compiledBias is how far two copies of one compiled program may differ in time. Each stays in the memory that
// it was first read into, and some of that is faster. It is three times the spread that docs/method-reference.md gives.
const compiledBias = 0.08

// These hold other people's programs, most of which a hook never starts.
var dependencyFolders = []string{".git", "node_modules", "site-packages"}

// timeBias returns compiledBias if the side has a compiled program of its own, and otherwise 0.
func timeBias(checkout subject.Checkout) float64 {
	found := checkout.Programs != ""
	_ = filepath.WalkDir(checkout.Dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case found:
			return filepath.SkipAll
		case err != nil: // what we cannot read, the hook cannot run
		case entry.IsDir() && slices.Contains(dependencyFolders, entry.Name()):
			return filepath.SkipDir
		case entry.Type().IsRegular():
			found = isCompiled(path, entry)
		}
		return nil
	})
	if found {
		return compiledBias
	}
	return 0
}

// programMarks start an ELF file, and a Mach-O file for one processor or for several.
var programMarks = [][]byte{[]byte("\x7fELF"), {0xcf, 0xfa, 0xed, 0xfe}, {0xca, 0xfe, 0xba, 0xbe}}

func isCompiled(path string, entry fs.DirEntry) bool {
	if info, err := entry.Info(); err != nil || info.Mode()&0o100 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 4)
	_, _ = io.ReadFull(file, start) // a shorter file matches no mark
	return slices.ContainsFunc(programMarks, func(mark []byte) bool { return bytes.Equal(start, mark) })
}
