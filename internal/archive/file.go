package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Limits on what is read. They are checked before any of a file is.
const (
	maxRepFileBytes = 128 << 20
	maxReportBytes  = 32 << 20 // run.json and metrics.json
	maxFolderBytes  = 4 << 30
	maxRepFiles     = 100_000
)

func writeJSON(path string, value any) error {
	data, err := plainjson.Marshal(value, "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return writeFile(path, append(data, '\n'))
}

// writeFile replaces a file whole, so that a kill leaves the old one or the new one.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".tmp", data, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// checkFile refuses a link or a FIFO, and a file past the limit.
func checkFile(path string, limit int64) (size int64, err error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return 0, fmt.Errorf("%s is %d MiB; the limit is %d MiB", path, info.Size()>>20, limit>>20)
	}
	return info.Size(), nil
}

// readJSON reads a file into value, whose format field the pointer names.
func readJSON(path string, limit int64, value any, format *int) error {
	if _, err := checkFile(path, limit); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err = json.Unmarshal(data, value)
	if *format > result.Format {
		return fmt.Errorf("%s has format %d, and this bot reads up to %d; upgrade it", path, *format, result.Format)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not UTF-8 JSON: %w", path, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
