package testbot

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Nobody is the id of a user with no rights.
const Nobody = 65534

// GiveAway makes Nobody the owner of a folder and all in it. Only root can.
func GiveAway(t testing.TB, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, Nobody, Nobody)
	})
	if err != nil {
		t.Fatal(err)
	}
}
