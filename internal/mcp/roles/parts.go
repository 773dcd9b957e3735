package roles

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
	Column   Part = "column" // of the first line, to start at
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
	Gitignore     Part = "gitignore" // skip what git ignores
	Ignored       Part = "ignored"   // show it
	CountsOnly    Part = "counts_only"
	NamesOnly     Part = "names_only"
	Folders       Part = "folders" // find folders, and not files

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

// partsOf lists each role's parts in the order that they choose their arguments. It needs the first few.
var partsOf = map[Role]struct {
	needs int
	parts []wording
}{
	Read:     {1, []wording{filePath, column, start, tail, head, end, count, lineRange, encoding}},
	ReadMany: {1, []wording{filePaths}},
	Search: {1, []wording{query, folderPath, caseSensitive, ignoreCase, literal, regex, wholeWord, multiline,
		exclude, include, before, after, context, depth, limit, skip, gitignore, ignored, hidden, recursive, countsOnly,
		namesOnly}},
	Find: {1, []wording{nameQuery, folderPath, caseSensitive, ignoreCase, exclude, depth, limit, skip,
		gitignore, ignored, hidden, recursive, folders}},
	Results:   {1, []wording{session}},
	List:      {1, []wording{folderPath, exclude, depth, limit, skip, gitignore, ignored, hidden, recursive}},
	Tree:      {1, []wording{folderPath, exclude, depth, limit, gitignore, ignored, hidden}},
	Edit:      {3, []wording{oldText, newText, filePath, replaceAll, occurrences, dryRun, regex}},
	EditLines: {4, []wording{filePath, start, end, content, dryRun}},
	Insert:    {3, []wording{filePath, insertAt, content, dryRun}},
	Write:     {2, []wording{filePath, content, appendTo, overwrite, parents, dryRun}},
	Move:      {2, []wording{destination, source, overwrite, parents, dryRun}},
}
