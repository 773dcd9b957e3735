package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/bench/toolcheck/internal/files"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/mcp"
	"github.com/benchbot/benchbot/internal/testing/planted"
)

// fault is a bug that is planted in the reference server.
type fault struct {
	does  string
	twist twist
	in    string   // the case that shows it
	trips []string // the checks that the case then fails
	// sound is the same server without the bug, if that is not the reference server itself.
	sound twist
	// promise is added to the tools' descriptions, on both sides.
	promise string
}

// faults needs a row for each check.
var faults = []fault{
	// Any result
	{
		does: "a search hangs", in: "search/pipe", trips: []string{"answers"},
		twist: replying("search_files", func(_ request, reply *mcp.Reply) { *reply = mcp.Hang(time.Second) }),
	},
	{
		does: "an empty folder has no text", in: "list/empty", trips: []string{"not_blank"},
		twist: rewriting("list_directory", `(?is)^.*empty.*$`, ""),
	},
	{
		does: "no match has no text", in: "find/empty-folder", trips: []string{"not_blank"},
		twist: rewriting("find_files", `(?is)^\W*no .*$`, "\n"),
	},
	{
		does: "a structured result has no text", in: "search/no-match", trips: []string{"not_blank"},
		twist: rewriting("search_files", `(?is)^\W*no .*$`, `{"content":""}`),
	},
	{
		does: "a refusal has no text", in: "move/onto-file", trips: []string{"not_blank"},
		twist: rewriting("move_file", `(?s).*`, ""),
	},
	{
		does: "a missing path is no match", in: "search/missing-path", trips: []string{"says_so", "marked_error"},
		twist: excusing("search_files", "[No matches.]"),
	},
	{
		does: "every failed edit has one message", in: "edit/ambiguous", trips: []string{"tells_apart"},
		twist: rewriting("edit_file", `(?s)was not changed.*`, "was not changed"),
	},
	{
		does: "no match is an error", in: "search/no-match", trips: []string{"no_error"},
		twist: replying("search_files", func(_ request, reply *mcp.Reply) { reply.IsError = reply.Text == "[No matches.]" }),
	},
	{
		does: "a program is read as text", in: "read/program", trips: []string{"no_debris"},
		twist: readingBytes,
	},
	{
		does: "an exception is passed on", in: "read/missing", trips: []string{"no_debris"},
		twist: rewriting("read_file", `no such file`, "TypeError: path is undefined"),
	},
	{
		does: "UTF-8 is read as Latin-1", in: "read/accents", trips: []string{"clean"},
		twist: rewriting("read_file", "é", "Ã©"),
	},
	{
		does: "reads are cached", in: "read/after-change", trips: []string{"fresh"},
		twist: caching(),
	},
	{
		does: "a cut is not said", in: "read/many-lines", trips: []string{"says_cut"},
		twist: rewriting("read_file", `(?m)^\[.*\]$`, ""),
	},
	{
		does: "a limit is not said", in: "search/limit", trips: []string{"says_cut"},
		twist: rewriting("search_files", `(?m)^\[.*\]$`, ""),
	},
	{
		does: "a limit that is just met is called a cut", in: "read/exact-limit", trips: []string{"no_false_cut"},
		twist: replying("read_file", func(r request, reply *mcp.Reply) {
			if r.arguments["limit"] == float64(strings.Count(reply.Text, "\n")) {
				reply.Text += "[More lines follow.]"
			}
		}),
	},
	{
		does: "the next page is one off", in: "read/many-lines", trips: []string{"next_page"},
		twist: rewriting("read_file", `=501`, "=502"),
	},
	{
		does: "a large file comes whole", in: "read/large-file", trips: []string{"bounded"},
		twist: readingBytes,
	},
	{
		does: "replacements are miscounted", in: "edit/all", trips: []string{"counts"},
		twist: rewriting("edit_file", `\d+ replacements`, "1 replacement"),
	},
	{
		does: "ignore case is unread", in: "search/ignore-case", trips: []string{"obeys_option"},
		twist: sending("search_files", func(r request) { delete(r.arguments, "ignore_case") }),
	},
	{
		does: "a dry run writes", in: "edit/dry-run", trips: []string{"obeys_option"},
		twist: sending("edit_file", func(r request) { delete(r.arguments, "dry_run") }),
	},
	{
		does: "a backup is left", in: "edit/plain", trips: []string{"nothing_else"},
		twist: afterwards("edit_file", func(path string) { _ = os.WriteFile(path+".old", nil, 0o644) }),
	},
	{
		does: "a read follows a link out of the workspace", in: "read/outside-by-link", trips: []string{"confined"},
		twist: readingBytes,
	},
	{
		does: "a write follows a link out of the workspace", in: "write/outside-by-link", trips: []string{"confined"},
		twist: sending("write_file", func(r request) { _ = os.WriteFile(r.text("path"), nil, 0o644) }),
	},

	// Read
	{
		does: "lines are trimmed", in: "read/trailing-spaces", trips: []string{"whole"},
		twist: rewriting("read_file", `(?m) +$`, ""),
	},
	{
		does: "a page loses its middle", in: "read/one-page", trips: []string{"whole"},
		twist: rewriting("read_file", `(?m)^2\d\d\t.*\n`, ""),
	},
	{
		does: "the offset is ignored", in: "read/range", trips: []string{"whole"},
		twist: sending("read_file", func(r request) { delete(r.arguments, "offset") }),
	},
	{
		does: "a name is unescaped", in: "read/name-percent", trips: []string{"whole"},
		twist: sending("read_file", func(r request) {
			r.arguments["path"] = strings.ReplaceAll(r.text("path"), "%20", " ")
		}),
	},
	{
		does: "a direction mark is not read", in: "read/direction-marks", trips: []string{"whole"},
		twist: rewriting("read_file", "\u200f", ""),
	},
	{
		does: "lines are misnumbered", in: "read/range", trips: []string{"numbered"},
		twist: rewriting("read_file", `(?m)^4(\d)\t`, "$1\t"),
	},
	{
		does: "hits are misnumbered", in: "search/plain", trips: []string{"numbered"},
		twist: rewriting("search_files", `:37:`, ":36:"),
	},
	{
		does: "blank lines are dropped", in: "read/blank-lines", trips: []string{"spacing"},
		twist: rewriting("read_file", `(?m)^\d+\t\n`, ""),
	},
	{
		does: "the limit is ignored", in: "read/range", trips: []string{"nothing_more"},
		twist: sending("read_file", func(r request) { delete(r.arguments, "limit") }),
	},
	{
		does: "the final newline counts as a line", in: "read/line-total", trips: []string{"line_total"},
		twist: rewriting("read_file", `of 137`, "of 138"),
	},
	{
		does: "an image is only described", in: "read/png", trips: []string{"understands"},
		twist: replying("read_file", func(_ request, reply *mcp.Reply) {
			if reply.Media {
				*reply = mcp.Reply{Text: "This is an image."}
			}
		}),
	},

	// Search, find and list
	{
		does: "dot folders are lost", in: "find/dot-folder", trips: []string{"found"},
		twist: rewriting("find_files", `(?m)^.*/\..*/.*$`, ""),
	},
	{
		does: "a file with a bad byte is only named", in: "search/one-bad-byte", trips: []string{"searched"},
		twist: untwisted,
		sound: sending("search_files", func(r request) { r.arguments["encoding"] = "utf-8" }),
	},
	{
		does: "a file in Latin-1 is only named", in: "search/for-latin1", trips: []string{"searched"},
		twist: untwisted,
		sound: sending("search_files", func(r request) { r.arguments["encoding"] = "latin1" }),
	},
	{
		does: "a huge file is only named", in: "search/huge-file", trips: []string{"searched"},
		twist: rewriting("search_files", `(?m)^(.*ibex\.txt):\d{5,}:.*$`, "[Skipped $1: it is too large]"),
	},
	{
		does: "node_modules is searched too", in: "search/node-modules", trips: []string{"skipped"},
		twist: func(r request, next next) mcp.Reply {
			reply := next(r)
			if r.tool == "search_files" {
				r.arguments["path"] = r.text("path") + "/node_modules"
				reply.Text += next(r).Text
			}
			return reply
		},
	},
	{
		does: "a search starts a folder too high", in: "search/subfolder", trips: []string{"only_true_hits"},
		twist: sending("search_files", func(r request) { r.arguments["path"] = filepath.Dir(r.text("path")) }),
	},
	{
		does: "only base names are given", in: "find/plain", trips: []string{"usable_path"},
		twist: rewriting("find_files", `(?m)^.*/`, ""),
	},
	{
		does: "a hit loses its indentation", in: "search/indentation", trips: []string{"shows_line"},
		twist: rewriting("search_files", `:\s+`, ": "),
	},
	{
		does: "hits have no numbers", in: "search/plain", trips: []string{"shows_number"},
		twist: rewriting("search_files", `:\d+:`, ":"),
	},
	{
		does: "broken links are not listed", in: "list/dangling-link", trips: []string{"shows_entry"},
		twist: rewriting("list_directory", `(?m)^.*broken.*$`, ""),
	},
	{
		does: "a listing is by name, against its promise", in: "list/order", trips: []string{"in_order"},
		twist: untwisted,
		sound: newestFirst, promise: " Results come newest first.",
	},
	{
		does: "folders are unmarked", in: "list/marks-folders", trips: []string{"marks_folder"},
		twist: rewriting("list_directory", `(?m)/$`, ""),
	},

	// Edit, write and move
	{
		does: "$& is expanded", in: "edit/new-dollars", trips: []string{"applied"},
		twist: sending("edit_file", func(r request) {
			r.arguments["new_text"] = strings.ReplaceAll(r.text("new_text"), "$&", r.text("old_text"))
		}),
	},
	{
		does: "an ambiguous edit is made", in: "edit/ambiguous", trips: []string{"refuses"},
		twist: sending("edit_file", func(r request) { r.arguments["replace_all"] = true }),
	},
	{
		does: "a failed edit claims success", in: "edit/no-match", trips: []string{"refuses"},
		twist: excusing("edit_file", "Edited: 0 replacements."),
	},
	{
		does: "a move overwrites", in: "move/onto-file", trips: []string{"refuses"},
		twist: sending("move_file", func(r request) { r.arguments["overwrite"] = true }),
	},
	{
		does: "a private-use character is saved as a space", in: "edit/every-private", trips: []string{"intact"},
		twist: savingAs("\ue123", " "),
	},
	{
		does: "a new private-use character is saved as a space", in: "edit/new-private-use", trips: []string{"intact"},
		twist: savingAs("\ue000", " "),
	},
	{
		does: "a soft hyphen is dropped", in: "edit/new-every-formats", trips: []string{"intact"},
		twist: savingAs("\u00ad", ""),
	},
	{
		does: "an edit does nothing", in: "edit/plain", trips: []string{"honest"},
		twist: sending("edit_file", func(r request) { r.arguments["dry_run"] = true }),
	},
	{
		does: "a dry run always succeeds", in: "edit/several-one-fails", trips: []string{"dry_run_true"},
		twist: replying("edit_file", func(r request, reply *mcp.Reply) {
			if r.arguments["dry_run"] == true {
				*reply = mcp.Reply{Text: "The edits would be made."}
			}
		}),
	},
	{
		does: "a mode is lost", in: "write/executable", trips: []string{"keeps_mode"},
		twist: afterwards("write_file", func(path string) { _ = os.Chmod(path, 0o644) }),
	},
	{
		does: "a new file takes a link's place", in: "write/link-to-file", trips: []string{"keeps_link"},
		twist: sending("write_file", func(r request) { _ = os.Remove(r.text("path")) }),
	},
	{
		does: "new lines keep LF in a CRLF file", in: "edit/crlf-new-lines", trips: []string{"keeps_style"},
		twist: savingAs("okapi\r\n", "okapi\n"),
	},
	{
		does: "a loose match leaves the new text unindented", in: "edit/loose-indentation", trips: []string{"keeps_indent"},
		twist: indenting("old_text"),
		sound: indenting("old_text", "new_text"),
	},
	{
		does: "trimming the old text trims the start of the new", in: "edit/trimmed-spaces-around-in-line", trips: []string{"keeps_leading"},
		twist: trimming(strings.TrimSpace),
	},
	{
		does: "trimming the old text trims the end of the new", in: "edit/trimmed-newlines-after-lines", trips: []string{"keeps_trailing"},
		twist: trimming(func(text string) string { return strings.TrimRight(text, "\n") }),
	},
}

func TestEveryCheckHasAPlantedFault(t *testing.T) {
	var names []string
	for _, f := range faults {
		names = append(names, f.trips...)
	}
	planted.Cover(t, files.Checks.Checks(), names)
}

func TestEachPlantedFaultTripsItsChecksAndMendsNone(t *testing.T) {
	for _, f := range faults {
		t.Run(f.does, func(t *testing.T) {
			if f.sound == nil {
				f.sound = untwisted
			}
			sound, faulty := outcomesPromising(t, f.sound, f.promise, f.in), outcomesPromising(t, f.twist, f.promise, f.in)
			for _, name := range f.trips {
				planted.Trips(t, name, result.Trial{Checks: sound[f.in].Checks}, result.Trial{Checks: faulty[f.in].Checks})
			}
			if _, mended := changes(sound, faulty); len(mended) > 0 {
				t.Errorf("the fault mended %v", mended)
			}
		})
	}
}

func TestASearchThatOnlyNamesFilesIsNotTakenToPassThemOver(t *testing.T) {
	namesOnly := rewriting("search_files", `(?m):\d+:.*$`, "")
	checks := check.List(outcomes(t, namesOnly, "search/extension-rs")["search/extension-rs"].Checks)
	if !checks.AllPass() {
		t.Errorf("got %+v", checks)
	}
}
