package archive_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/archive"
)

func filesIn(t interface{ Fatal(...any) }, dir string) (paths []string) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != ".gitignore" {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestEveryPathIsOneThatAnArtifactTakes(t *testing.T) {
	root := t.TempDir()
	name := rapid.StringOfN(rapid.RuneFrom([]rune("a./%\\\":<>|*?\r\n文")), 1, 100, -1)
	rapid.Check(t, func(t *rapid.T) {
		pair := pairOf(name.Draw(t, "case"), 1, 1)
		pair.Cell.Variant, pair.Cell.Setting = name.Draw(t, "model"), "A="+name.Draw(t, "setting")
		dir, err := os.MkdirTemp(root, "")
		must(t, err)
		folder := archive.Folder{Path: dir}
		write(t, folder, pair)
		for _, path := range filesIn(t, dir) {
			if strings.ContainsAny(path, "\":<>|*?\r\n\\") || strings.Contains(path, "/.") {
				t.Fatalf("an upload would refuse or skip %q", path)
			}
		}
		if pairs, err := folder.Pairs(); err != nil || len(pairs) != 1 || pairs[0].Cell != pair.Cell {
			t.Fatalf("got %v, %v", pairs, err)
		}
	})
}

func TestAFolderWithAnUnescapedNameGoesOnUnderIt(t *testing.T) {
	for _, label := range []string{"", "label"} {
		folder := archive.Folder{Path: t.TempDir(), Label: label}
		ofModel := func(rep int, tokens float64) result.Pair {
			pair := pairOf("a", rep, tokens)
			pair.Cell.Variant, pair.Cell.Setting = "qwen3:8b", "URL=a:b"
			return pair
		}
		write(t, folder, ofModel(1, 10))
		for _, path := range filesIn(t, folder.Path) { // as 15a5175 named it
			dir := filepath.Join(folder.Path, filepath.Dir(path))
			must(t, os.Rename(dir, filepath.Join(filepath.Dir(dir), "qwen3:8b@URL=a:b")))
		}
		write(t, folder, ofModel(1, 11), ofModel(2, 20))
		pairs, pairsErr := folder.Pairs()
		samples, samplesErr := folder.Samples(map[result.CellID]int{ofModel(1, 0).Cell: 1})
		if len(pairs) != 2 || pairs[0].Head.Values[result.TotalTokens] != 11 || len(samples) != 1 {
			t.Errorf("got %v, %v and %v, %v", pairs, pairsErr, samples, samplesErr)
		}
		if files := filesIn(t, folder.Path); strings.Contains(fmt.Sprint(files), "%3A") {
			t.Errorf("the trials are split over %v", files)
		}
	}
}

func TestTwoVariantsNeverShareAFile(t *testing.T) {
	writer, err := archive.Folder{Path: t.TempDir()}.Open(result.Suites{}.WithFormat1())
	must(t, err)
	for _, model := range []string{"org/model", "org_model"} {
		pair := pairOf("a", 1, 1)
		pair.Cell.Variant = model
		must(t, writer.Add(pair))
	}
	if err := writer.Close(); err == nil || !strings.Contains(err.Error(), "the same folder") {
		t.Errorf("got %v", err)
	}
}

func manyCases(cases, reps int) (pairs []result.Pair) {
	for n := range cases * reps {
		pairs = append(pairs, pairOf(fmt.Sprintf("edit/crlf-%d", n/reps), n%reps+1, 1))
	}
	return pairs
}

func TestTheNumberOfFilesDoesNotGrowWithTheCases(t *testing.T) {
	folder := archive.Folder{Path: t.TempDir()}
	write(t, folder, manyCases(500, 3)...)
	if pairs, err := folder.Pairs(); err != nil || len(pairs) != 1500 || len(filesIn(t, folder.Path)) != 6 {
		t.Errorf("%d pairs are in %v: %v", len(pairs), filesIn(t, folder.Path), err)
	}
}
