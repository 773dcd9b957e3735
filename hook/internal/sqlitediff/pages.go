package sqlitediff

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/benchbot/benchbot/internal/subject/workspace"
)

// Offsets and sizes in SQLite's file format, https://www.sqlite.org/fileformat.html.
const (
	headerSize      = 100
	pageSizeAt      = 16
	writeVersionAt  = 18
	usesLog         = 2
	pageCountAt     = 28
	firstTrunkAt    = 32
	schemaCookieEnd = 44 // the free list's length and the schema's cookie follow the first trunk
	logHeaderSize   = 32
	frameHeaderSize = 24

	tableLeaf      = 0x0d // a page's first byte
	overflow       = 0x00 // the high byte of the next page's number
	cellCountAt    = 3
	leafHeaderSize = 8
)

// manyRows is where looking rows up one by one stops being cheaper than a scan.
const manyRows = 5000

// touchedRows holds every rowid, of any table, whose row may be new, updated or gone. It may hold others too.
// Rows that are gone count, since one that is replaced by its equal under another rowid is not new.
type touchedRows struct {
	any     bool // whether a page differs at all
	unknown bool // whether rows outside rowids may have changed
	rowids  map[int64]bool
	// closed says that the store uses a write-ahead log and has none, so no program has it open.
	closed bool
}

func (t touchedRows) json() string {
	array, _ := json.Marshal(slices.AppendSeq([]int64{}, maps.Keys(t.rowids)))
	return string(array)
}

// savedPages is a baseline's file.
type savedPages struct {
	file     *os.File
	pageSize int
	free     map[uint32]bool // their bytes are stale
	trunks   map[uint32]bool // the free pages that list the others
}

func openSavedPages(path string) (*savedPages, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &savedPages{file: file, free: map[uint32]bool{}, trunks: map[uint32]bool{}}
	if err := s.readLayout(); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return s, nil
}

func (s *savedPages) readLayout() error {
	header := make([]byte, headerSize)
	if _, err := s.file.ReadAt(header, 0); err != nil {
		return err
	}
	s.pageSize = int(binary.BigEndian.Uint16(header[pageSizeAt:]))
	if s.pageSize == 1 {
		s.pageSize = 1 << 16
	}
	if s.pageSize < 512 || s.pageSize&(s.pageSize-1) != 0 {
		return fmt.Errorf("its page size is %d", s.pageSize)
	}
	// A trunk of the free list holds the next trunk, a count, and that many free pages.
	page := make([]byte, s.pageSize)
	for trunk := binary.BigEndian.Uint32(header[firstTrunkAt:]); trunk != 0 && !s.free[trunk]; trunk = binary.BigEndian.Uint32(page) {
		if _, err := s.file.ReadAt(page, int64(trunk-1)*int64(s.pageSize)); err != nil {
			return err
		}
		s.free[trunk], s.trunks[trunk] = true, true
		for i := range min(int(binary.BigEndian.Uint32(page[4:])), s.pageSize/4-2) {
			s.free[binary.BigEndian.Uint32(page[8+4*i:])] = true
		}
	}
	return nil
}

// compare looks at the pages of the store at path that differ from the saved ones.
func (s *savedPages) compare(path string) (touchedRows, error) {
	touched := touchedRows{rowids: map[int64]bool{}}
	// The log comes first, so that a checkpoint in between cannot hide a page from both.
	logErr := s.compareLog(path+"-wal", &touched)
	if logErr != nil && !errors.Is(logErr, fs.ErrNotExist) {
		return touched, logErr
	}
	file, err := os.Open(path)
	if err != nil {
		return touched, err
	}
	defer file.Close()
	var version [1]byte
	_, _ = file.ReadAt(version[:], writeVersionAt)
	touched.closed = logErr != nil && version[0] == usesLog
	err = workspace.DiffPages(file, s.file, s.pageSize, func(offset int64, page, old []byte) error {
		s.note(&touched, uint32(offset/int64(s.pageSize))+1, page, old)
		return nil
	})
	return touched, err
}

// compareLog takes every frame, committed or not: a rowid too many does no harm.
func (s *savedPages) compareLog(path string, touched *touchedRows) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	log := bufio.NewReader(file)
	_, _ = log.Discard(logHeaderSize) // a shorter log has no frames
	frame, old := make([]byte, frameHeaderSize+s.pageSize), make([]byte, s.pageSize)
	for {
		if _, err := io.ReadFull(log, frame); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		number, page := binary.BigEndian.Uint32(frame), frame[frameHeaderSize:]
		n, _ := s.file.ReadAt(old, int64(number-1)*int64(s.pageSize))
		if !bytes.Equal(page, old[:n]) {
			s.note(touched, number, page, old[:n])
		}
	}
}

func (s *savedPages) note(touched *touchedRows, number uint32, page, old []byte) {
	touched.any = true
	if s.free[number] || len(old) < s.pageSize {
		old = nil
	}
	switch {
	case touched.unknown:
	case len(page) < s.pageSize:
		touched.unknown = true
	case number == 1:
		touched.unknown = old == nil || layoutChanged(page, old)
	case s.trunks[number]:
		// A page that is freed keeps its bytes, so only the free list shows that its rows are gone.
		touched.unknown = true
	case old != nil && old[0] == overflow:
		// A long value can be overwritten where it lies, and nothing on this page says whose it is.
		touched.unknown = true
	default:
		newCells, oldCells := cells(page), cells(old)
		touched.addDiffering(newCells, oldCells)
		touched.addDiffering(oldCells, newCells)
		touched.unknown = len(touched.rowids) > manyRows
	}
}

// layoutChanged reports whether the first page shows another schema, another free list or a shorter file.
func layoutChanged(page, old []byte) bool {
	shrank := binary.BigEndian.Uint32(page[pageCountAt:]) < binary.BigEndian.Uint32(old[pageCountAt:])
	return shrank || !bytes.Equal(page[firstTrunkAt:schemaCookieEnd], old[firstTrunkAt:schemaCookieEnd])
}

// addDiffering adds the rowids of the cells that others lacks.
func (t *touchedRows) addDiffering(cells, others map[int][]byte) {
	for offset, cell := range cells {
		if !bytes.Equal(cell, others[offset]) {
			_, afterSize := varint(cell)
			rowid, _ := varint(afterSize)
			t.rowids[rowid] = true
		}
	}
}

// cells returns a table leaf's cells by offset, each with any gap that follows it.
func cells(page []byte) map[int][]byte {
	if len(page) == 0 || page[0] != tableLeaf {
		return nil
	}
	count := min(int(binary.BigEndian.Uint16(page[cellCountAt:])), (len(page)-leafHeaderSize)/2)
	offsets := make([]int, count, count+1)
	for i := range offsets {
		offsets[i] = min(int(binary.BigEndian.Uint16(page[leafHeaderSize+2*i:])), len(page))
	}
	slices.Sort(offsets)
	offsets = append(offsets, len(page))
	found := make(map[int][]byte, count)
	for i, offset := range offsets[:count] {
		found[offset] = page[offset:offsets[i+1]]
	}
	return found
}

// varint reads SQLite's form: big-endian, seven bits a byte, and all eight of a ninth.
func varint(data []byte) (value int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | int64(b), data[9:]
		}
		value = value<<7 | int64(b&0x7f)
		if b < 0x80 {
			return value, data[i+1:]
		}
	}
	return value, nil
}
