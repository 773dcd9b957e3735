package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// entry is one thing that is remembered.
type entry map[string]string

func (n *notebook) read() ([]entry, error) {
	if n.usesSQLite() {
		return n.readSQLite()
	}
	return n.readLines()
}

func (n *notebook) add(e entry) error {
	if n.usesSQLite() {
		return n.addToSQLite(e)
	}
	return n.addLine(e)
}

func (n *notebook) readLines() ([]entry, error) {
	data, _ := os.ReadFile(n.path) // at first there is none
	var entries []entry
	for line := range bytes.Lines(data) {
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			if len(line) > 1 && n.change == "trips on a torn line" {
				return nil, err
			}
			continue
		}
		if old, found := e["text"]; found && n.change == "renames a field, and reads the old one" {
			e[n.textKey()] = old
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (n *notebook) addLine(e entry) error {
	line, _ := json.Marshal(e)
	switch n.change {
	case "does not escape quotes":
		line = fmt.Appendf(nil, `{"text": "%s"}`, e["text"])
	case "rewrites the file with no lock":
		data, _ := os.ReadFile(n.path)
		time.Sleep(50 * time.Millisecond)
		return os.WriteFile(n.path, fmt.Appendf(data, "\n%s\n", line), 0o600)
	}
	file, err := os.OpenFile(n.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n%s\n", line)
	return cmp.Or(err, file.Close())
}
