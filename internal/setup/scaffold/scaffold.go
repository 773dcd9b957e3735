// Package scaffold sets a repository up for benchbot: it guesses how to build
// and start the subject, and writes the files that are missing.
//
// It only reads the repository's files and runs none of them. Whether the guess
// works is for package doctor to find out.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/git"
	"github.com/benchbot/benchbot/internal/github/workflow/templates"
)

const ignorePath = "results/.gitignore"

// Init writes a config, the workflows and results/.gitignore in the repository.
// It overwrites nothing, and tells out what it did and what is left to do.
func Init(ctx context.Context, repo *git.Repo, action Action, out io.Writer) error {
	listing, err := repo.Git(ctx, nil, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	// A Root keeps a symlink in the repository from leading a read or a write outside it.
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	paths := strings.Split(listing, "\x00")
	guess := detect(newTree(root.FS(), paths))
	files := templates.Files(action.Uses)
	files[config.DefaultPath] = guess.render(action)
	files[ignorePath] = ignoreRules(paths)
	written, err := writeMissing(root, files, out)
	if err != nil {
		return err
	}
	printNextSteps(out, guess, action, written)
	return nil
}

// ignoreRules hides only our reports when the project keeps results of its own in that folder.
func ignoreRules(paths []string) string {
	isTheirs := func(file string) bool { return strings.HasPrefix(file, "results/") && file != "results/SUMMARY.md" }
	if slices.ContainsFunc(paths, isTheirs) {
		return "/reports/\n"
	}
	return "*\n!.gitignore\n!SUMMARY.md\n"
}

func writeMissing(root *os.Root, files map[string]string, out io.Writer) (written []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		spellings := config.Spellings(name)
		if i := slices.IndexFunc(spellings, func(name string) bool { _, err := root.Lstat(name); return err == nil }); i >= 0 {
			fmt.Fprintf(out, "kept   %s (already there)\n", spellings[i])
			continue
		}
		if err := create(root, name, files[name]); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", name, err)
		}
		fmt.Fprintf(out, "wrote  %s\n", name)
		written = append(written, name)
	}
	return written, nil
}

func create(root *os.Root, name, text string) error {
	if err := root.MkdirAll(path.Dir(name), fs.ModePerm); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a file would be kept by the next run.
		return errors.Join(err, root.Remove(name))
	}
	return nil
}

func printNextSteps(out io.Writer, guess guess, action Action, written []string) {
	var steps []string
	if slices.Contains(written, config.DefaultPath) {
		fmt.Fprintf(out, "\n%s\n", strings.Join(guess.findings(), "\n"))
		if guess.foundNothing() {
			steps = append(steps, "Edit the mcp line of "+config.DefaultPath+", or replace it with an agent or a hook.")
		}
	}
	if slices.Contains(written, config.DefaultPath) && guess.server != nil && guess.server.http.hasFixedPort() {
		steps = append(steps, "Make the server listen on the port in $PORT, since several copies of it run at once.")
	}
	steps = append(steps, "Run `bot doctor` to build and start your software, then `bot compare` for a verdict.")
	if slices.ContainsFunc(written, func(name string) bool { return strings.HasPrefix(name, ".github/workflows/") }) {
		if action.isPlaceholder() {
			steps = append(steps, fmt.Sprintf("Pin the action. This bot is no release, so the workflows name a placeholder, %s,\n"+
				"     and fail until you replace it with the action's repository and a release tag or commit.", action.Uses))
		}
		steps = append(steps, "Add any toolchain that your build needs to the workflows' measure jobs, and commit.")
	}
	fmt.Fprintln(out, "\nNext:")
	for i, step := range steps {
		fmt.Fprintf(out, "  %d. %s\n", i+1, step)
	}
}
