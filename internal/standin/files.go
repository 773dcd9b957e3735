package standin

import (
	"errors"
	"os"
	"path/filepath"
)

// writeFiles puts the texts in a folder, under their names. It leaves alone those that are there already.
func writeFiles(folder string, files map[string]string) error {
	if err := os.Mkdir(folder, 0o755); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if present, err := os.ReadFile(path); err == nil && string(present) == text {
			continue
		}
		if err := writeWhole(path, text); err != nil {
			return err
		}
	}
	return nil
}

// writeWhole writes under another name first, since a box that shares the folder must never find half a file.
func writeWhole(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
