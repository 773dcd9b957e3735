package crossover

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// exchange swaps the names of two files, and then their contents. Each path reads as before, but from the memory
// that held the other. It leaves both alone if either cannot be written or renamed, as when it is running.
func exchange(one, other string) (exchanged bool, err error) {
	// A child that is forked meanwhile would keep the files open for writing, and nobody could run them.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	a, aWas, err := openToWrite(one)
	if err != nil {
		return false, nil
	}
	defer a.Close()
	b, bWas, err := openToWrite(other)
	if err != nil {
		return false, nil
	}
	defer b.Close()
	defer keepFolderTimes(one, other)()
	if swapped, err := workspace.SwapNames(one, other); !swapped || err != nil {
		return false, err
	}
	if err := swapBytes(a, b); err != nil {
		return false, err
	}
	return true, errors.Join(makeLike(a, other, bWas), makeLike(b, one, aWas))
}

// keepFolderTimes returns a function that gives the files' folders back their modification times.
// A hook may rebuild itself when anything in its checkout is newer than its program.
func keepFolderTimes(paths ...string) (restore func()) {
	times := map[string]time.Time{}
	for _, path := range paths {
		folder := filepath.Dir(path)
		if info, err := os.Stat(folder); err == nil {
			times[folder] = info.ModTime()
		}
	}
	return func() {
		for folder, modified := range times {
			_ = os.Chtimes(folder, time.Time{}, modified) // it fails only for another user's folder
		}
	}
}

// openToWrite opens even a read-only file, but none that has another name or is behind a link, since that may be in a package cache.
func openToWrite(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() || hasOtherNames(info) || workspace.LeadsThroughLink(path) {
		return nil, nil, errors.ErrUnsupported
	}
	if err := os.Chmod(path, info.Mode()|0o600); err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.Chmod(path, info.Mode()) }() // it has just worked
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	return file, info, err
}

func swapBytes(a, b *os.File) error {
	const chunkSize = 256 << 10
	ofA, ofB := make([]byte, chunkSize), make([]byte, chunkSize)
	for offset := int64(0); ; offset += chunkSize {
		inA, aErr := readChunk(a, ofA, offset)
		inB, bErr := readChunk(b, ofB, offset)
		if err := errors.Join(aErr, bErr); err != nil || len(inA)+len(inB) == 0 {
			return err
		}
		if bytes.Equal(inA, inB) {
			continue
		}
		_, aErr = a.WriteAt(inB, offset)
		_, bErr = b.WriteAt(inA, offset)
		if err := errors.Join(aErr, bErr); err != nil {
			return err
		}
	}
}

func readChunk(file *os.File, buffer []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

// makeLike gives the file at path another's size, mode and time. It syncs it, or it would be written back during a trial.
func makeLike(file *os.File, path string, model fs.FileInfo) error {
	return errors.Join(
		file.Truncate(model.Size()), file.Chmod(model.Mode()), os.Chtimes(path, time.Time{}, model.ModTime()), file.Sync())
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink > 1
}

// detach replaces a hard link, such as Cargo and uv leave, by a copy.
func detach(path string, info fs.FileInfo) error {
	if !hasOtherNames(info) {
		return nil
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.CreateTemp(filepath.Dir(path), ".copy")
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name()) // which is gone unless something failed
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, makeLike(copied, copied.Name(), info), copied.Close()); err != nil {
		return err
	}
	return os.Rename(copied.Name(), path)
}
