package scaffold

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/benchbot/benchbot/internal/app/plan"
	"github.com/benchbot/benchbot/internal/config"
)

// Each archive is a repository, under a comment that holds the config it should get.
func TestDetection(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "repositories.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(data), "=== ")[1:] {
		name, rest, _ := strings.Cut(section, "\n")
		t.Run(name, func(t *testing.T) {
			archive := txtar.Parse([]byte(rest))
			files, paths := fstest.MapFS{}, []string{}
			for _, file := range archive.Files {
				files[file.Name] = &fstest.MapFile{Data: file.Data, Mode: fs.ModePerm}
				paths = append(paths, file.Name)
			}
			repository := newTree(files, paths)
			configs, err := planConfigs(repository, detectServers(repository), nil)
			if err != nil {
				t.Fatal(err)
			}
			text := configs[0].guess.render(ActionOf("a/b", "v1.0.0"))
			if diff := cmp.Diff(parse(t, string(archive.Comment)), parse(t, text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	cfg, err := plan.ConfigFormat.Parse("config", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return cfg
}
