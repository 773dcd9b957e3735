package workspace

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// SwapNames gives each of two files the other's path. If a folder does not allow that, it leaves both as they were.
func SwapNames(one, other string) (swapped bool, err error) {
	aside := filepath.Join(filepath.Dir(one), rand.Text())
	if os.Rename(one, aside) != nil {
		return false, nil
	}
	if os.Rename(other, one) != nil {
		return false, os.Rename(aside, one)
	}
	return true, os.Rename(aside, other)
}

// LeadsThroughLink finds the paths that may end outside the folder that they seem to be in. A missing file counts too.
func LeadsThroughLink(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || resolved != path
}
