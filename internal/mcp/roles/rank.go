package roles

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// rank says how likely a tool that has the role's parts is to have the role: 0 for not at all.
func rank(t *Tool) int {
	o := t.offer
	if t.Role.Changes() && t.needsUnknownText() {
		return 0
	}
	switch t.Role {
	case Read:
		return readRank(t)
	case ReadMany:
		return when(t.Repeats(Path), readVerbRank(o))
	case Search, Find:
		return searchRank(t)
	case Results:
		return when(o.named("search grep find") && o.named("results result more poll next status"), 1)
	case List:
		return listRank(o)
	case Tree:
		return when(o.named("tree") && !o.named("git syntax ast process"), 1)
	case Edit:
		return editRank(t)
	case EditLines:
		return verbRank(o, "edit replace patch update", "edit replace")
	case Insert:
		return verbRank(o, "insert", "insert")
	case Write:
		return writeRank(o)
	default:
		return when(!o.named("copy cp duplicate link"), verbRank(o, "move mv rename relocate", "move rename"))
	}
}

func when(holds bool, rank int) int {
	if holds {
		return rank
	}
	return 0
}

// verbRank prefers a verb in the tool's name to one that starts its description.
func verbRank(o offer, inName, inDescription string) int {
	return max(when(o.named(inName), 4), when(o.opensWith(inDescription), 2))
}

// needsUnknownText reports whether the tool requires a text that we cannot supply, such as a hash or an account.
func (t *Tool) needsUnknownText() bool {
	const remarks = "description explanation reason instruction instructions intent purpose summary comment why"
	known := slices.Collect(maps.Values(t.argumentNames()))
	return slices.ContainsFunc(t.offer.arguments, func(a argument) bool {
		if slices.Contains(known, a.fullName()) {
			return false
		}
		return a.required && a.Is("string") && a.Default == nil && len(a.Enum) == 0 && !isOneOf(a.name(), remarks)
	})
}

var readsFiles = lazy.Pattern(`(?i)^\W*(\w+ )?(read|return|get|show|view|display|print|fetch|open|load|output)s?\b.{0,60}` +
	`\b(contents?|text|lines)\b|^\W*reads?\b.{0,30}\bfile`)

func readVerbRank(o offer) int {
	if o.named("media image binary pdf url info metadata stat size directory dir folder tree list search grep find " +
		"head tail count diff outline symbols") {
		return 0
	}
	switch {
	case o.named("read readfile"):
		return 6
	case toolname.OnlyLooks(o.title()) && o.named("view cat file"):
		return 4
	case readsFiles().MatchString(o.summary()) && !isSearch(o) && listRank(o) == 0:
		return 2
	}
	return 0
}

func readRank(t *Tool) int {
	rank := readVerbRank(t.offer)
	// A path of a repository or a folder, or a further text such as a revision, makes it a reader of something else.
	if rank == 0 || toolname.Has(t.NameOf(Path), "repo", "repository", "dir", "directory", "folder", "root") ||
		t.needsUnknownText() {
		return 0
	}
	return rank + when(t.Has(Start, Range), 1) - when(t.Repeats(Path), 1)
}

func isSearch(o offer) bool {
	return o.named("search grep ripgrep rg find glob locate scan") || o.opensWith("search find locate grep look scan")
}

// searchRank prefers a tool made for the job, then one with a mode for it, then one that does not say.
func searchRank(t *Tool) int {
	o := t.offer
	// A search with no path may be one of the web, of memories or of past sessions.
	ofFiles := t.Has(Path) || len(toolname.Words(o.title())) == 1 ||
		o.named("file files code grep glob text content contents workspace")
	if !isSearch(o) || !ofFiles || o.named("symbol symbols references definition duplicate large web tool tools") {
		return 0
	}
	subject := subjectOfSearch(t)
	switch {
	case subject == t.Role:
		return 3
	case len(searchModes(o.arguments, t.Role)) > 0:
		return 2
	}
	return when(subject == "", 1)
}

var (
	aboutContents = lazy.Pattern(`(?i)\b(contents?|grep|ripgrep|inside|within|regex|regular expression|text|lines?|substring)\b`)
	aboutNames    = lazy.Pattern(`(?i)\b((file ?)?names?|glob|wildcard|files and directories|paths? match\w*)\b`)
)

// subjectOfSearch tells what a search looks at by default, from its name or else its description. It may be neither.
func subjectOfSearch(t *Tool) Role {
	switch o := t.offer; {
	case o.named("grep ripgrep rg code text content contents within inside lines"):
		return Search
	case o.named("glob name names path paths"):
		return Find
	}
	// What is said first is the tool's purpose: "search text in the files that match a glob".
	about := t.offer.Description + " " + t.parts[Pattern].Description
	about = about[:min(len(about), 600)]
	content, name := aboutContents().FindStringIndex(about), aboutNames().FindStringIndex(about)
	switch {
	case content != nil && (name == nil || content[0] < name[0]):
		return Search
	case name != nil:
		return Find
	}
	return ""
}

// searchModes returns the argument, if any, that makes a search look at contents, or at names.
func searchModes(arguments []argument, role Role) []setting {
	values := "files filename filenames name names"
	if role == Search {
		values = "content contents text lines"
	}
	for _, a := range arguments {
		if a.kind()&flag != 0 && isOneOf(a.name(), "contentsearch searchcontent searchcontents") {
			return []setting{{a, role == Search}}
		}
	}
	for _, a := range arguments {
		// An output mode of "files" still searches contents.
		if role == Find && toolname.Has(a.name(), "output", "report", "show", "format", "mode") &&
			!toolname.Has(a.name(), "search") {
			continue
		}
		for value := range strings.FieldsSeq(values) {
			if slices.Contains(a.Choices(), value) {
				return []setting{{a, value}}
			}
		}
	}
	return nil
}

var aboutFolder = lazy.Pattern(`(?i)\b(director(y|ies)|folders?|entries|files)\b`)

func listRank(o offer) int {
	if isSearch(o) && !o.named("list ls dir directory folder") || o.named("allowed info size create branches git syntax") {
		return 0
	}
	switch {
	case o.named("list ls listdir readdir"):
		return 4
	case o.named("dir directory folder browse") && aboutFolder().MatchString(o.summary()):
		return 3
	}
	return when(o.opensWith("list enumerate") && aboutFolder().MatchString(o.summary()), 2)
}

func editRank(t *Tool) int {
	if t.offer.named("move mv rename copy regex regexp symbol files insert undo") {
		return 0
	}
	rank := verbRank(t.offer, "edit replace patch modify substitute swap update change amend alter",
		"edit replace patch modify substitute swap change")
	// Arguments named for the old and the new text say enough by themselves.
	return max(rank, when(t.offer.selector == nil && toolname.Has(t.NameOf(Old), "old"), 1))
}

func writeRank(o offer) int {
	if o.named("append insert edit replace patch directory dir lines") {
		return 0
	}
	return verbRank(o, "write save put store create", "write save create store overwrite") + when(o.named("write"), 1)
}
