package roles

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// wording is how tools spell a part. A whole name counts most, then a word of the name, then the description,
// then the values of an enum.
type wording struct {
	part  Part
	kind  kind
	names string // in lower case and without separators, the likeliest first
	words string
	// unless holds words that keep a name from matching by one of its words.
	unless string
	about  func() *regexp.Regexp
	// on and off hold the values of an enum that stand for true and for false. An enum must have one of each,
	// unless onAlone is set.
	on, off string
	onAlone bool
}

// about matches a description, in any case.
func about(expression string) func() *regexp.Regexp { return lazy.Pattern("(?i)" + expression) }

const (
	pathNames = "path filepath file filename targetfile absolutepath relativepath pathname " +
		"directory dir dirpath directorypath folder root searchpath"
	notLines = "byte bytes char chars character characters column col page pages timeout ms size width"
	// atMost starts the description of a limit.
	atMost = `\b(number of|how many|most|max\w*|limit|cap|up to|stop after)\b[^.]{0,30}`
)

// The parts of a read.
var (
	filePath = wording{part: Path, kind: text, names: pathNames + " target location name",
		words: "path file filename", unless: "text content contents hash encoding type backup",
		about: about(`^\W*(\w+ ){0,3}(path|location)\b|^\W*(\w+ ){0,2}(file|document)\b( to|\W*$|,)`)}
	filePaths = wording{part: Path, kind: text | texts, words: "paths files",
		names: "paths filepaths files filenames targets locations " + pathNames}
	start = wording{part: Start, kind: number, words: "start from first begin offset", unless: "column col page",
		names: "startline linestart fromline firstline lineoffset startlineoneindexed offset start from line skip " +
			"startoffset byteoffset first begin at",
		about: about(`^\W*(\w+\W){0,3}first line\b|\bline[^.]{0,20}\b(start|begin)|\b(start|begin)\w* line|lines to skip`)}
	count = wording{part: Count, kind: number, words: "count limit lines", unless: notLines + " tail last head context",
		names: "linecount maxlines numlines nlines lines limit length count maxbytes n take span",
		about: about(atMost + `\blines\b|^\W*lines to (read|return|show)`)}
	end = wording{part: End, kind: number, words: "end to until through stop", unless: notLines,
		names: "endline lineend toline lastline endlineoneindexedinclusive end to",
		about: about(`\b(last|final|end\w*) line\b`)}
	lineRange = wording{part: Range, kind: numbers, names: "viewrange linerange readrange range lines",
		about: about(`\b(first|start)\b.{0,30}\b(last|end)\b`)}
	head = wording{part: Head, kind: number, names: "head headlines firstlines firstn top",
		about: about(`\bfirst \w+ lines\b`)}
	tail = wording{part: Tail, kind: number, names: "tail taillines lastlines lastn last bottom fromend", words: "tail",
		about: about(`\b(last|final) (\w+ )?lines\b|lines from the end`)}
	column   = wording{part: Column, kind: number, names: "column", words: "column col", unless: "max end limit width to"}
	encoding = wording{part: Encoding, kind: text, names: "encoding charset codec"}
)

// The parts of a search, of a find and of a listing.
var (
	folderPath = wording{part: Path, kind: text | texts,
		names: pathNames + " paths where under within in cwd base scope location target start from",
		words: "path dir directory folder root", unless: "pattern glob exclude include ignore filter type",
		about: about(`^\W*(\w+ ){0,4}(directory|folder|path)\b|^\W*where\b`)}
	query = wording{part: Pattern, kind: text,
		names: "pattern query regex regexp keyword searchterm term searchtext search text needle substring " +
			"expression expr glob globpattern name q mask wildcard",
		words: "pattern query regex needle term text string glob name", unless: "exclude ignore include type",
		about: about(`\bto (search|look) for|\bto (find|match)\b|^\W*(\w+ ){0,2}(regular expression|regex|glob|pattern)\b`)}
	nameQuery = wording{part: Pattern, kind: text | texts, names: query.names + " filename patterns globs",
		words: query.words, unless: query.unless, about: query.about}
	ignoreCase = wording{part: IgnoreCase, kind: flag, names: "ignorecase caseinsensitive i anycase",
		words: "insensitive icase nocase caseless fold",
		about: about(`\b(ignor|disregard|regardless)\w* (\w+ ){0,2}case|case.insensitive|either case`),
		on:    "insensitive caseinsensitive ignore ignorecase fold any",
		off:   "sensitive casesensitive matchcase exact match"}
	caseSensitive = wording{part: CaseSensitive, kind: flag, names: "casesensitive matchcase exactcase", words: "sensitive",
		about: about(`^\W*(\w+ ){0,3}case.sensitive|case (matters|must)|(match|respect) (the )?case`)}
	literal = wording{part: Literal, kind: flag, names: "literal f", words: "literal fixed plain verbatim",
		about: about(`^[^.,]{0,40}\b(literal|plain|fixed)`),
		on:    "literal plain fixed fixedstring text exact substring string", off: "regex regexp re pattern"}
	regex = wording{part: Regex, kind: flag, names: "regex", words: "regex regexp re",
		about: about(`^[^.,]{0,40}\b(regex|regular expression)`)}
	wholeWord = wording{part: WholeWord, kind: flag, names: "wholeword w", words: "word words",
		about: about(`whole.words?`)}
	multiline = wording{part: Multiline, kind: flag, names: "multiline",
		about: about(`\b(span|across|cross)\w* (\w+ )?line`)}
	include = wording{part: Include, kind: text | texts, words: "include glob globs only filter",
		names: "include glob filepattern fileglob filemask filefilter", unless: "exclude ignore skip type",
		about: about(`^\W*(\w+ )?(only|glob|restrict|limit)\b.*\b(files?|names?|glob)\b`)}
	exclude = wording{part: Exclude, kind: text | texts, names: "exclude",
		words: "exclude excludes ignore skip omit except",
		about: about(`\b(skip|exclude|leave out|left out|omit|ignore)\b`)}
	context = wording{part: Context, kind: number, names: "context contextlines c", unless: "before after",
		words: "context around surround surrounding ctx",
		about: about(`before and after|\baround\b|(each|either) side|lines of context\W*$`)}
	before = wording{part: Before, kind: number, names: "before b", words: "before above leading",
		about: about(`lines[^.]* (before|above) (each|a|the) `)}
	after = wording{part: After, kind: number, names: "after a", words: "after below trailing",
		about: about(`lines( \w+){0,2} (after|below) (each|a|the) `)}
	limit = wording{part: Limit, kind: number, names: "limit maxresults maxmatches headlimit max maxcount cap pagesize atmost top take n count",
		words: "limit results matches hits entries items", unless: notLines + " per each depth skip offset",
		about: about(atMost + `\b(results|matches|hits|entries|items|paths|files|names)\b *($|[.,;:(]|to |return|show|in )`)}
	skip   = wording{part: Skip, kind: number, names: "offset skip", about: about(`(results|matches|hits|entries) to skip`)}
	hidden = wording{part: Hidden, kind: flag, names: "hidden all", words: "hidden dotfiles dot dots",
		unless: "skip exclude ignore hide no", about: about(`\b(include|show|list|search|also)\b[^.]{0,30}\b(hidden|dot)`)}
	gitignore = wording{part: Gitignore, kind: flag,
		names: "respectgitignore usegitignore honorgitignore gitignore skipignored",
		about: about(`\b(respect|honou?r|obey|use|skip|leave out)\b[^.]{0,30}gitignore`),
		on:    "respect honor honour obey", off: "disregard ignore bypass"}
	ignored = wording{part: Ignored, kind: flag, names: "includeignored noignore showignored ignored",
		about: about(`\b(include|show|also)\b[^.]{0,30}ignore`)}
	recursive = wording{part: Recursive, kind: flag, names: "recursive", words: "recursive recurse recursively deep",
		about: about(`\b(recurs|descend|sub-?(folder|director))`)}
	depth = wording{part: Depth, kind: number, names: "depth maxdepth", words: "depth levels",
		about: about(`\b(levels|depth|deep)\b`)}
	countsOnly = wording{part: CountsOnly, kind: flag, names: "count countonly counts", on: "count counts", onAlone: true}
	namesOnly  = wording{part: NamesOnly, kind: flag, names: "filesonly namesonly fileswithmatches l",
		on: "fileswithmatches filesonly files paths", off: "lines matches count counts"}
	folders = wording{part: Folders, kind: flag, on: "folder folders directory directories dir dirs d", off: "file files f"}
	session = wording{part: Session, kind: text, names: "sessionid searchid jobid taskid handle id"}
)

// The parts of a change.
var (
	oldText = wording{part: Old, kind: text, words: "old search find original existing current before",
		names:  "oldtext oldstring oldstr old search find before original needle match from targettext snippet pattern",
		unless: "path file name hash",
		about:  about(`\b(text|string|snippet|passage) to (be )?(replace|find|search|look|match|change)\w*\b\W*($|[^w\W])|\b(existing|current|old) text`)}
	newText = wording{part: New, kind: text, words: "new replace replacement updated substitute after",
		names:  "newtext newstring newstr new replace replacement replacewith with after to content text",
		unless: "path file name hash", about: about(`\b(replacement|new text|instead|in its place|replace (it )?with)`)}
	replaceAll = wording{part: ReplaceAll, kind: flag, names: "replaceall all",
		words: "all every everywhere global multiple",
		about: about(`\b(all|every|each) (\w+ )?(occurrence|match|instance)`),
		on:    "all every global", off: "unique one single once first"}
	occurrences = wording{part: Occurrences, kind: number, names: "expectedreplacements", words: "expected expect",
		about: about(`\bexpect\w* (\w+ ){0,2}(occurrences|matches|replacements)|(occurrences|matches) (\w+ )?expect|must occur`)}
	dryRun = wording{part: DryRun, kind: flag, names: "dryrun", words: "dry preview simulate pretend",
		about: about(`\bwithout (writing|changing|applying|saving|modifying)|(write|change)s? nothing|do not (write|save)`),
		on:    "preview dry dryrun check simulate", onAlone: true}
	content = wording{part: Content, kind: text,
		names: "content contents text filetext data body newcontent newtext inserttext newstr",
		words: "content contents text body data payload lines", unless: "old path hash type encoding",
		about: about(`^\W*(\w+ ){0,3}(content|text|lines)s?\b|\bto (write|insert)\W*$`)}
	insertAt = wording{part: Start, kind: number, names: "insertline afterline line linenumber at",
		words: "line after before position"}
	appendTo = wording{part: Append, kind: flag, names: "append", words: "append", on: "append a", onAlone: true,
		about: about(`\bappend|\badd to the end`)}
	overwrite = wording{part: Overwrite, kind: flag, names: "overwrite force replace",
		words:  "overwrite clobber replace force",
		unless: "no", about: about(`^\W*(\w+ ){0,3}(overwrit|replac)`),
		on: "overwrite rewrite replace truncate write w", off: "fail error refuse create createonly new x", onAlone: true}
	parents = wording{part: Parents, kind: flag, names: "parents",
		words: "parents parent dirs directories mkdirs mkdir folders",
		about: about(`\b(create|make)\b[^.]{0,30}\b(parent|folders|directories)`)}
	source = wording{part: Source, kind: text, names: "source src from oldpath old origin " + pathNames,
		words: "source src from old current",
		about: about(`\bsource\b|\bto (move|rename)\W*$|\b(existing|current) (path|name)`)}
	destination = wording{part: Destination, kind: text, names: "destination dest dst to newpath new target",
		words: "destination dest dst to new target", about: about(`\bdestination\b|\bnew (path|name|location)|^\W*where\b`)}
)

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
	if by == byName {
		fitting := make([]string, len(free))
		for at, a := range free {
			if w.fits(a) {
				fitting[at] = joined(a.name())
			}
		}
		for name := range strings.FieldsSeq(w.names) {
			if at := slices.Index(fitting, name); at >= 0 {
				return at
			}
		}
		return -1
	}
	return slices.IndexFunc(free, func(a argument) bool {
		switch by {
		case byWord:
			return w.fits(a) && hasWord(a.name(), w.words) && !hasWord(a.name(), w.unless)
		case byDescription:
			return w.fits(a) && w.about != nil && a.Description != "" && w.about().MatchString(a.Description)
		default:
			return enumValue(a, w.on) != "" && (w.onAlone || enumValue(a, w.off) != "")
		}
	})
}

// fits reports whether the argument takes the part's kind of value. An enum takes no text of ours.
func (w wording) fits(a argument) bool {
	isChoice := len(a.Choices()) > 0 && w.part != Encoding
	return a.kind()&w.kind != 0 && !isChoice
}

func hasWord(name, words string) bool { return toolname.Has(name, strings.Fields(words)...) }

// enumValue returns the first of the values that the argument's enum has, as the enum spells it, or "".
func enumValue(a argument, values string) string {
	for value := range strings.FieldsSeq(values) {
		for _, choice := range a.Choices() {
			if joined(choice) == value {
				return choice
			}
		}
	}
	return ""
}
