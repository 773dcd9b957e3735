package runlog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// AppendFile adds an entry to a log on disk, which it starts if need be. It returns the numbered files that it made.
// Whatever happens, the log holds the whole entry or none of it. An entry whose marker is in the log, or in one of
// its numbered files, is not added again.
func AppendFile(path, header, entry string) (numbered []string, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, os.WriteFile(path, []byte(header+entry), 0o644) // such as /dev/stdout
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := openLocked(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	if held, err := holds(path, entry); err != nil || held {
		return nil, err
	}
	dir := filepath.Dir(path)
	read := func(name string) ([]byte, error) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return text, err
	}
	files, err := Log{Name: filepath.Base(path), Header: header, Read: read}.Append(entry)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if len(files) == 1 {
		err = extend(file, info.Size(), files[0].Text)
	} else {
		numbered, err = replaceAll(dir, files, info.Mode().Perm())
	}
	if err != nil {
		return nil, fmt.Errorf("the entry was not added to %s, which is as it was: %w", path, err)
	}
	return numbered, nil
}

// holds looks for the marker that starts an entry. One with no marker is always new.
func holds(path, entry string) (bool, error) {
	marker := runMarker().FindString(entry)
	if marker == "" {
		return false, nil
	}
	for _, name := range Paths(path) {
		text, err := os.ReadFile(name)
		if err != nil {
			return false, err
		}
		if bytes.Contains(text, []byte(marker)) {
			return true, nil
		}
	}
	return false, nil
}

// openLocked waits its turn among the runs that end together.
func openLocked(path string) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o644)
		if err != nil {
			return nil, err
		}
		// A file system with no locks, as some network ones are, must not cost the entry.
		for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		}
		opened, openedErr := file.Stat()
		named, namedErr := os.Stat(path)
		if openedErr == nil && namedErr == nil && os.SameFile(opened, named) {
			return file, nil
		}
		// The run before us has rotated the log, so this is no longer the file of that name.
		if err := errors.Join(openedErr, file.Close()); err != nil {
			return nil, err
		}
	}
}

// extend writes the part of text that the file lacks, and takes it back if the disk is full.
func extend(file *os.File, size int64, text []byte) error {
	_, err := file.WriteAt(text[size:], size)
	if err == nil {
		err = file.Sync() // a network file system reports a full disk only now
	}
	if err != nil {
		return errors.Join(err, file.Truncate(size))
	}
	return nil
}

// replaceAll writes the numbered files and then the log. If one fails, it removes those that it wrote.
func replaceAll(dir string, files []File, mode fs.FileMode) (numbered []string, err error) {
	var written []string
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := replace(path, file.Text, mode); err != nil {
			for _, path := range written {
				_ = os.Remove(path) // the log still has its entries
			}
			return nil, err
		}
		written = append(written, path)
	}
	return written[:len(written)-1], nil
}

func replace(path string, text []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".benchbot-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Paths returns a log's own path, and those of its numbered files.
func Paths(path string) []string {
	if path == "" {
		return nil
	}
	paths := []string{path}
	entries, _ := os.ReadDir(filepath.Dir(path)) // a log that is not there yet has none
	for _, entry := range entries {
		if IsNumbered(filepath.Base(path), entry.Name()) {
			paths = append(paths, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return paths
}
