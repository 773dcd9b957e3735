package backup_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/benchbot/benchbot/hook/internal/backup"
)

func TestTradeLeavesAStoreThatWasMovedBehindALink(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var copies []backup.Copy
	for _, side := range []string{"base", "head"} {
		live := filepath.Join(root, side)
		shell(t, root, "mkdir -p "+side+"/data; echo "+side+" > "+side+"/data/store")
		saved, err := backup.Take(live, live+"-saved")
		if err == nil {
			err = saved.Restore(live)
		}
		if err != nil {
			t.Fatal(err)
		}
		copies = append(copies, backup.Copy{Of: saved, Dir: live})
	}
	shell(t, root, "mv head/data outside; ln -s ../outside head/data")

	if err := backup.Trade(copies[0], copies[1], 1); err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(filepath.Join(root, "outside/store")); string(content) != "head\n" {
		t.Errorf("the file behind the link holds %q", content)
	}
}
