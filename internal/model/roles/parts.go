package roles

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/model/toolname"
)

// Part is what an argument is for. It is also a key of a role in the config.
type Part string

// The parts.
const (
	Path     Part = "path"
	Start    Part = "start"
	Count    Part = "count"
	End      Part = "end"
	Range    Part = "range" // a list of the first and last line
	Head     Part = "head"
	Tail     Part = "tail"
	Encoding Part = "encoding"

	Pattern       Part = "pattern"
	IgnoreCase    Part = "ignore_case"
	CaseSensitive Part = "case_sensitive"
	Literal       Part = "literal"
	Regex         Part = "regex"
	WholeWord     Part = "whole_word"
	Multiline     Part = "multiline"
	Include       Part = "include"
	Exclude       Part = "exclude"
	Context       Part = "context"
	Before        Part = "before"
	After         Part = "after"
	Limit         Part = "limit"
	Skip          Part = "skip"
	Hidden        Part = "hidden"
	Recursive     Part = "recursive"
	Depth         Part = "depth"
	Session       Part = "session"

	Old         Part = "old"
	New         Part = "new"
	ReplaceAll  Part = "replace_all"
	Occurrences Part = "occurrences"
	DryRun      Part = "dry_run"
	Content     Part = "content"
	Append      Part = "append"
	Overwrite   Part = "overwrite"
	Parents     Part = "parents"
	Source      Part = "source"
	Destination Part = "destination"
)

// wording is how tools spell a part. A whole name counts most, then a word of the name, then the description.
type wording struct {
	part  Part
	kind  kind
	names string // in lower case and without separators, the likeliest first
	words string
	about func() *regexp.Regexp
	// unless holds words that rule a name out.
	unless string
	// on holds the values of an enum that stand for true.
	on string
}

const (
	pathNames = "path filepath file filename targetfile absolutepath relativepath pathname " +
		"directory dir dirpath directorypath folder root searchpath"
	notLines = "byte bytes char chars character characters column col page pages timeout ms size width"
)

var (
	filePath = wording{part: Path, kind: text, names: pathNames + " target location name",
		words: "path file filename", about: pattern(`(?i)^[^.]{0,40}\b(path|file)\b`),
		unless: "text content contents hash encoding type backup"}
	filePaths = wording{part: Path, kind: text | texts, names: "paths filepaths files filenames targets " + pathNames,
		words: "paths files"}
	folderPath = wording{part: Path, kind: text | texts,
		names: pathNames + " paths where under within in cwd base scope location target start from",
		words: "path dir directory folder root", about: pattern(`(?i)^[^.]{0,40}\b(directory|folder)\b`),
		unless: "pattern glob exclude include ignore filter type"}

	start = wording{part: Start, kind: number, words: "start from first begin offset", unless: "column col page",
		names: "startline linestart fromline firstline lineoffset startlineoneindexed offset start from line skip " +
			"startoffset byteoffset first begin at",
		about: pattern(`(?i)\b(first line|(start|begin)(ing|s)? (line|at|from|reading))`)}
	count = wording{part: Count, kind: number, words: "count limit lines", unless: notLines + " tail last head context",
		names: "linecount maxlines numlines nlines lines limit length count maxbytes n take span",
		about: pattern(`(?i)\b(number of|how many|most|maximum) lines`)}
	end = wording{part: End, kind: number, words: "end to until through stop", unless: notLines,
		names: "endline lineend toline lastline endlineoneindexedinclusive end to", about: pattern(`(?i)\blast line\b`)}
	lineRange = wording{part: Range, kind: numbers, names: "viewrange linerange readrange range lines"}
	head      = wording{part: Head, kind: number, names: "head headlines firstlines"}
	tail      = wording{part: Tail, kind: number, names: "tail taillines lastlines lastn last", words: "tail"}
	encoding  = wording{part: Encoding, kind: text, names: "encoding charset"}

	query = wording{part: Pattern, kind: text,
		names: "pattern query regex regexp keyword searchterm term searchtext search text needle substring " +
			"expression expr glob globpattern name q mask wildcard",
		words: "pattern query regex needle term text string glob name", unless: "exclude ignore include type",
		about: pattern(`(?i)\b(to (search|look) for|to find|regular expression|regex|glob|pattern)\b`)}
	nameQuery = wording{part: Pattern, kind: text | texts, names: query.names + " filename patterns globs",
		words: query.words, unless: query.unless, about: query.about}
	ignoreCase = wording{part: IgnoreCase, kind: flag, words: "insensitive icase nocase caseless fold",
		names: "ignorecase caseinsensitive i anycase", about: pattern(`(?i)\b(ignor\w+ (\w+ )?case|case.insensitive)`)}
	caseSensitive = wording{part: CaseSensitive, kind: flag, names: "casesensitive matchcase exactcase", words: "sensitive"}
	literal       = wording{part: Literal, kind: flag, names: "literal f", words: "literal fixed plain verbatim"}
	regex         = wording{part: Regex, kind: flag, names: "regex", words: "regex regexp re"}
	wholeWord     = wording{part: WholeWord, kind: flag, names: "wholeword w", words: "word words"}
	multiline     = wording{part: Multiline, kind: flag, names: "multiline"}
	include       = wording{part: Include, kind: text | texts, words: "include glob globs only filter",
		names:  "include glob filepattern fileglob filemask filefilter",
		unless: "exclude ignore skip type", about: pattern(`(?i)^\W*(only|glob|restrict|limit)\b.*\b(files?|names?|glob)\b`)}
	exclude = wording{part: Exclude, kind: text | texts, names: "exclude", words: "exclude excludes ignore skip omit except"}
	context = wording{part: Context, kind: number, names: "context contextlines c", words: "context around surrounding ctx",
		unless: "before after"}
	before = wording{part: Before, kind: number, names: "before b", words: "before"}
	after  = wording{part: After, kind: number, names: "after a", words: "after"}
	limit  = wording{part: Limit, kind: number, names: "limit maxresults maxmatches headlimit max maxcount cap",
		words: "limit results matches hits entries items", unless: notLines + " per depth skip offset"}
	skip   = wording{part: Skip, kind: number, names: "offset skip"}
	hidden = wording{part: Hidden, kind: flag, names: "hidden all", words: "hidden dotfiles dot dots",
		unless: "skip exclude ignore hide no"}
	recursive = wording{part: Recursive, kind: flag, names: "recursive", words: "recursive recurse recursively deep"}
	depth     = wording{part: Depth, kind: number, names: "depth maxdepth", words: "depth levels"}
	session   = wording{part: Session, kind: text, names: "sessionid searchid jobid taskid handle id"}

	oldText = wording{part: Old, kind: text, words: "old search find original existing current before",
		names:  "oldtext oldstring oldstr old search find before original needle match from targettext snippet pattern",
		unless: "path file name hash", about: pattern(`(?i)\b(text|string|snippet) to (be )?(replace|find|search|look|match)\w*\b\W*($|[^w])`)}
	newText = wording{part: New, kind: text, words: "new replace replacement updated substitute after",
		names:  "newtext newstring newstr new replace replacement replacewith with after to content text",
		unless: "path file name hash", about: pattern(`(?i)\b(replacement|new text|instead|in its place|replace (it )?with)`)}
	replaceAll = wording{part: ReplaceAll, kind: flag, names: "replaceall all",
		words: "all every everywhere global multiple", about: pattern(`(?i)\b(all|every) (occurrence|match)`)}
	occurrences = wording{part: Occurrences, kind: number, names: "expectedreplacements", words: "expected expect"}
	dryRun      = wording{part: DryRun, kind: flag, names: "dryrun", words: "dry preview simulate pretend",
		about: pattern(`(?i)\b(without (writing|changing|applying|saving)|(write|change) nothing)`)}
	content = wording{part: Content, kind: text, names: "content contents text filetext data body newcontent newtext",
		words: "content contents text body data payload", unless: "old path hash type encoding",
		about: pattern(`(?i)\b(content|text)\b`)}
	appendTo  = wording{part: Append, kind: flag, names: "append", words: "append", on: "append a"}
	overwrite = wording{part: Overwrite, kind: flag, names: "overwrite force replace",
		words: "overwrite clobber replace force", unless: "no", on: "overwrite rewrite replace truncate write w"}
	parents = wording{part: Parents, kind: flag, names: "parents", words: "parents parent dirs directories mkdirs mkdir folders"}
	source  = wording{part: Source, kind: text, names: "source src from oldpath old origin " + pathNames,
		words: "source src from old current"}
	destination = wording{part: Destination, kind: text, names: "destination dest dst to newpath new target",
		words: "destination dest dst to new target"}
)

// partsOf lists each role's parts in the order that they choose their arguments. It needs the first few.
var partsOf = map[Role]struct {
	needs int
	parts []wording
}{
	Read:     {1, []wording{filePath, start, tail, head, end, count, lineRange, encoding}},
	ReadMany: {1, []wording{filePaths}},
	Search: {1, []wording{query, folderPath, caseSensitive, ignoreCase, literal, regex, wholeWord, multiline,
		exclude, include, before, after, context, depth, limit, skip, hidden, recursive}},
	Find: {1, []wording{nameQuery, folderPath, caseSensitive, ignoreCase, exclude, depth, limit, skip, hidden,
		recursive}},
	Results:   {1, []wording{session}},
	List:      {1, []wording{folderPath, exclude, depth, limit, skip, hidden, recursive}},
	Tree:      {1, []wording{folderPath, exclude, depth, hidden}},
	Edit:      {3, []wording{oldText, newText, filePath, replaceAll, occurrences, dryRun, regex}},
	EditLines: {4, []wording{filePath, start, end, content, dryRun}},
	Write:     {2, []wording{filePath, content, appendTo, overwrite, parents, dryRun}},
	Move:      {2, []wording{destination, source, overwrite, parents, dryRun}},
}

// evidence is how an argument was matched with a part, the strongest first.
type evidence int

const (
	byName evidence = iota
	byWord
	byDescription
	byEnum
)

// choose returns the index of the first argument that has that evidence of being the part, or -1.
func (w wording) choose(free []argument, by evidence) int {
	fits := func(a argument) bool {
		ruledOut := by != byName && toolname.Has(a.name(), strings.Fields(w.unless)...)
		isChoice := len(a.Enum) > 0 && w.kind&text != 0 && w.part != Encoding
		return a.kind()&w.kind != 0 && !ruledOut && !isChoice
	}
	switch by {
	case byName:
		for name := range strings.FieldsSeq(w.names) {
			if at := slices.IndexFunc(free, func(a argument) bool { return fits(a) && joined(a.name()) == name }); at >= 0 {
				return at
			}
		}
		return -1
	case byWord:
		return slices.IndexFunc(free, func(a argument) bool { return fits(a) && toolname.Has(a.name(), strings.Fields(w.words)...) })
	case byDescription:
		return slices.IndexFunc(free, func(a argument) bool {
			return fits(a) && w.about != nil && a.Description != "" && w.about().MatchString(a.Description)
		})
	default:
		return slices.IndexFunc(free, func(a argument) bool { return w.enumValue(a) != "" })
	}
}

// enumValue returns the value of the argument's enum that stands for true, or "".
func (w wording) enumValue(a argument) string {
	for _, choice := range a.choices() {
		if isOneOf(choice, w.on) {
			return choice
		}
	}
	return ""
}
