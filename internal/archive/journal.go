package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/exit"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Writer adds pairs to a folder. Each goes at once, as one line, to a journal, which
// outlives a kill and costs the same however long the run. Close sorts them into rep files.
type Writer struct {
	folder  Folder
	suites  result.Suites
	journal *os.File
	room    *room
}

// entry is a line of the journal.
type entry struct {
	Cell     result.CellID                   `json:"cell"`
	Rep      int                             `json:"rep"`
	Provider string                          `json:"provider,omitempty"`
	Records  map[result.Side]json.RawMessage `json:"records"`
}

func (f Folder) journalPath() string { return filepath.Join(f.Path, "journal.jsonl") }

// Open prepares the folder for pairs of these suites. Only one process can hold it.
func (f Folder) Open(suites result.Suites) (*Writer, error) {
	if err := create(f.Path); err != nil {
		return nil, err
	}
	journal, err := os.OpenFile(f.journalPath(), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	w := &Writer{folder: f, suites: suites, journal: journal}
	err = syscall.Flock(int(journal.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("another run is writing to %s", f.Path)
	} else {
		err = w.fold() // what a killed run left
	}
	if err == nil {
		w.room, err = f.measureRoom()
	}
	if err != nil {
		_ = journal.Close()
		return nil, err
	}
	return w, nil
}

// Fill stores the run, and lets add store pairs. It also sorts what a killed run left into rep files.
func (f Folder) Fill(run result.Run, add func(*Writer) error) error {
	writer, err := f.Open(run.Suites)
	if err != nil {
		return exit.Usage(err)
	}
	return errors.Join(f.WriteRun(run), add(writer), writer.Close())
}

// create makes a folder that git ignores, so that results never become part of the next snapshot.
func create(path string) error {
	if err := os.MkdirAll(path, 0o755); err != nil {
		return err
	}
	if entries, err := os.ReadDir(path); err != nil || len(entries) > 0 {
		return err
	}
	return os.WriteFile(filepath.Join(path, ".gitignore"), []byte("*\n"), 0o644)
}

// Add stores a pair, in place of any earlier one of that cell and rep.
func (w *Writer) Add(pair result.Pair) error {
	suite, err := w.suites.Find(pair.Cell.Suite)
	if err != nil {
		return err
	}
	line := entry{pair.Cell, pair.Rep, pair.Provider, map[result.Side]json.RawMessage{}}
	for _, side := range w.folder.sides() {
		record, err := w.encodeToFit(pair, side, suite.Score)
		if err != nil {
			return fmt.Errorf("%s: %w", pair.Cell, err)
		}
		line.Records[side] = record
	}
	data, err := plainjson.Marshal(line, "")
	if err != nil {
		return fmt.Errorf("%s: %w", pair.Cell, err)
	}
	_, err = w.journal.Write(append(data, '\n'))
	return err
}

// Close writes the rep files and removes the journal.
func (w *Writer) Close() error {
	err := w.fold()
	if err == nil {
		err = os.Remove(w.journal.Name())
	}
	return errors.Join(err, w.journal.Close())
}

// span is where an entry lies in the journal.
type span struct {
	offset int64
	length int
}

// eachEntry reads the journal's whole lines. A last one that a kill cut off is passed over.
func (f Folder) eachEntry(visit func(entry, span) error) error {
	if _, err := checkFile(f.journalPath(), maxFolderBytes); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, err := os.Open(f.journalPath())
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxRepFileBytes)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) })
	var at span
	for number := 1; lines.Scan(); number++ {
		var e entry
		at.length = len(lines.Bytes()) + 1
		err := json.Unmarshal(lines.Bytes(), &e)
		if err == nil {
			err = visit(e, at)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file.Name(), number, err)
		}
		at.offset += int64(at.length)
	}
	return lines.Err()
}

func (f Folder) eachJournalPair(suites result.Suites, visit func(result.Pair) error) error {
	return f.eachEntry(func(e entry, _ span) error {
		pair := result.Pair{Cell: e.Cell, Rep: e.Rep, Provider: e.Provider}
		for _, side := range f.sides() {
			if err := decodeRecord(e.Records[side], &pair, side, suites); err != nil {
				return err
			}
		}
		return visit(pair)
	})
}

// fold moves the journal's entries into rep files, one file at a time. Doing it twice does no harm.
func (w *Writer) fold() error {
	spans := map[string][]span{}
	err := w.folder.eachEntry(func(e entry, at span) error {
		path, err := w.folder.repPath(e.Cell, e.Rep)
		spans[path] = append(spans[path], at)
		return err
	})
	if err != nil {
		return err
	}
	for path, spans := range spans {
		entries := make([]entry, len(spans))
		for i, at := range spans {
			line := io.NewSectionReader(w.journal, at.offset, int64(at.length))
			if err := json.NewDecoder(line).Decode(&entries[i]); err != nil {
				return err
			}
		}
		for _, side := range w.folder.sides() {
			if err := w.folder.addRecords(side, path, entries); err != nil {
				return err
			}
		}
	}
	return w.journal.Truncate(0)
}

func (f Folder) addRecords(side result.Side, path string, entries []entry) error {
	path = filepath.Join(f.sideDir(side), path)
	file, err := readRepFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		first := entries[0]
		file = &repFile{Format: result.Format, Provider: first.Provider, Label: cmp.Or(f.Label, string(side)), Rep: first.Rep}
		file.setVariant(first.Cell)
	} else if err != nil {
		return err
	}
	positions := map[string]int{}
	for i, data := range file.Records {
		var old struct {
			TaskID string `json:"task_id"`
		}
		if err := json.Unmarshal(data, &old); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		positions[old.TaskID] = i
	}
	for _, e := range entries {
		if held := file.variant(); held.Variant != e.Cell.Variant || held.Setting != e.Cell.Setting {
			return fmt.Errorf("%s holds %q, and %q would have the same folder; rename one", path, held, e.Cell)
		}
		if _, ok := positions[e.Cell.Case]; !ok {
			positions[e.Cell.Case] = len(file.Records)
			file.Records = append(file.Records, nil)
		}
		file.Records[positions[e.Cell.Case]] = e.Records[side]
	}
	return writeJSON(path, file)
}
