package files

import (
	"os"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// putAlike writes that many files with one text. Each name is a word of its own, and then the ending.
// A crowd of them are names of one file, which is far quicker to make and remove.
func (s *scene) putAlike(total int, ending, text string) {
	const crowd = 100
	s.mkdir(".")
	first := s.onDisk(fixtures.Word(0) + ending)
	for i := range total {
		path := s.onDisk(fixtures.Word(i) + ending)
		if i == 0 || total < crowd || os.Link(first, path) != nil { // not every file system has hard links
			s.fail(writeFile(path, text))
		}
	}
}

func (s *scene) putMany(total int, text string) { s.putAlike(total, ".txt", text) }

// putCrowd makes 1,200 files that match nothing.
func (s *scene) putCrowd() {
	s.put("okapi.txt", "okapi\n")
	s.putMany(1199, "okapi\n")
}

// putNamed writes ordinary files that every walk finds.
func (s *scene) putNamed(total int) {
	s.plant(notes + " " + fixtures.TargetWord)
	text := "" // an empty file is quicker to make, and only a search looks inside
	if s.tool.Role == roles.Search {
		text = fixtures.TargetWord + "\n"
	}
	s.putAlike(total, "-"+notes, text)
}
