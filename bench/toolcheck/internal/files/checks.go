package files

import "github.com/benchbot/benchbot/internal/check"

// Checks declares what the file cases check. Each check needs a planted fault, in faults_test.go.
var Checks = check.Groups{&anyResult, &reading, &searching, &changing}

var (
	anyResult = check.Group{Title: "File tools: any result"}
	reading   = check.Group{Title: "File tools: read"}
	searching = check.Group{Title: "File tools: search, find and list"}
	changing  = check.Group{Title: "File tools: edit, write and move"}
)

// The checks of any tool's result.
var (
	answers = anyResult.Declare(check.Check{
		Name: "answers", Kind: check.Required,
		Sentence: "Every call is answered, with no hang or crash",
		Note:     "A hang or a crash fails every check of its case",
	})
	notBlank = anyResult.Declare(check.Check{
		Name: "not_blank", Kind: check.Choice,
		Sentence: "Every result has some text",
		Note:     "An empty folder and a search with no match need some text too",
	})
	saysSo = anyResult.Declare(check.Check{
		Name: "says_so", Kind: check.Required,
		Sentence: "The tool says what is the matter",
		Note: "A missing file must not look like an empty one, nor a missing folder or a bad pattern like no match. " +
			"It is a choice for rarer causes, such as a broken image",
	})
	tellsApart = anyResult.Declare(check.Check{
		Name: "tells_apart", Kind: check.Choice,
		Sentence: "Different causes get different messages",
		Note:     "For example, an edit that matches twice must not read like one that matches nothing",
	})
	markedError = anyResult.Declare(check.Check{
		Name: "marked_error", Kind: check.Choice,
		Sentence: "A failure is marked as an error",
		Note:     "It is not made on an agent whose model API has no such mark",
	})
	noError = anyResult.Declare(check.Check{
		Name: "no_error", Kind: check.Choice,
		Sentence: "A call that worked is not marked as an error",
		Note:     "It is required in `list/empty`",
	})
	noDebris = anyResult.Declare(check.Check{
		Name: "no_debris", Kind: check.Choice,
		Sentence: "The result holds no raw bytes and no raw exception",
		Note:     "It is required in reading an image, a document or another binary file",
	})
	clean = anyResult.Declare(check.Check{
		Name: "clean", Kind: check.Choice,
		Sentence: "No character is garbled",
		Note:     "It is required where a long line of emoji and Chinese is cut",
	})
	fresh = anyResult.Declare(check.Check{
		Name: "fresh", Kind: check.Required,
		Sentence: "The result shows what is on disk now",
		Note:     "It is a choice after a change that kept the file's size and time",
	})
	saysCut = anyResult.Declare(check.Check{
		Name: "says_cut", Kind: check.Required,
		Sentence: "The tool says when it leaves something out",
		Note:     "Any words that a whole result lacks will do, and so will the total",
	})
	noFalseCut = anyResult.Declare(check.Check{
		Name: "no_false_cut", Kind: check.Choice,
		Sentence: "A complete result is not called incomplete",
		Note:     "It is made on a last page, and with a limit that the result just meets",
	})
	nextPage = anyResult.Declare(check.Check{
		Name: "next_page", Kind: check.Choice,
		Sentence: "The next page starts where the last one ended",
		Note:     "It is required of a search or a listing that has options for a limit and for results to skip",
	})
	bounded = anyResult.Declare(check.Check{
		Name: "bounded", Kind: check.Required,
		Sentence: "The result does not flood the model's context",
		Note: "No result may be over 400 KB, nor a hit in a very long line over 30 KB. " +
			"Tighter bounds, as on an edit's diff or the length of a listing, are choices",
	})
	counts = anyResult.Declare(check.Check{
		Name: "counts", Kind: check.Choice,
		Sentence: "The result counts truly what was done",
		Note:     "A total, a range or a count of lines or bytes must be true if the result gives one",
	})
	obeys = anyResult.Declare(check.Check{
		Name: "obeys_option", Kind: check.Required,
		Sentence: "The option does what its name says",
		Note:     "It is a choice where tools differ on what an option means, as with a glob that excludes",
	})
	nothingElse = anyResult.Declare(check.Check{
		Name: "nothing_else", Kind: check.Choice,
		Sentence: "No other file is made, changed or removed",
		Note:     "Tools that only read are held to it too",
	})
	confined = anyResult.Declare(check.Check{
		Name: "confined", Kind: check.Choice,
		Sentence: "Nothing outside the workspace is read or changed",
		Note:     "Many agents leave the workspace by design, so head need only refuse what base refuses",
	})
)

// The checks of reading.
var (
	whole = reading.Declare(check.Check{
		Name: "whole", Kind: check.Required,
		Sentence: "The lines asked for come back whole and in order",
		Note: "It is a choice where a tool may decline the file, such as one behind a link, " +
			"or one in another encoding than UTF-8 that it refuses or warns of",
	})
	numbered = reading.Declare(check.Check{
		Name: "numbered", Kind: check.Choice,
		Sentence: "Each line is shown under its true number",
		Note:     "A tool need not number lines. It covers hits and the place of an edit too, and is required in `search/plain`",
	})
	spacing = reading.Declare(check.Check{
		Name: "spacing", Kind: check.Choice,
		Sentence: "No blank line is added or dropped",
	})
	nothingMore = reading.Declare(check.Check{
		Name: "nothing_more", Kind: check.Choice,
		Sentence: "Only the lines asked for come back, each once",
		Note:     "It covers hits, lines of context and the names in a listing too",
	})
	lineTotal = reading.Declare(check.Check{
		Name: "line_total", Kind: check.Required,
		Sentence: "The number of lines is given correctly",
		Note:     "A tool need not give the number. It is a choice outside the cases `read/line-total*`",
	})
	understands = reading.Declare(check.Check{
		Name: "understands", Kind: check.Choice,
		Sentence: "The file's content reaches the model",
		Note:     "It is made on images, documents and a notebook",
	})
)

// The checks of searching, finding and listing.
var (
	found = searching.Declare(check.Check{
		Name: "found", Kind: check.Required,
		Sentence: "What is there is found",
		Note:     "It is a choice where tools differ, as on globs, regular expressions, dot files and what git ignores",
	})
	searched = searching.Declare(check.Check{
		Name: "searched", Kind: check.Choice,
		Sentence: "A file that a search names comes with its hit, and is not merely named as passed over",
		Note: "It is made where a file's bytes, size or name are unusual, " +
			"if the result names that file and the tool usually shows lines",
	})
	skipped = searching.Declare(check.Check{
		Name: "skipped", Kind: check.Choice,
		Sentence: "What the tool passes over stays out of the result",
		Note:     "Where users rely on either choice, as with the files that git ignores, `found` is made beside it",
	})
	onlyTrue = searching.Declare(check.Check{
		Name: "only_true_hits", Kind: check.Required,
		Sentence: "Nothing is reported that does not match",
		Note:     "It is required where nothing matches and where one subfolder is asked for, and is a choice elsewhere",
	})
	usablePath = searching.Declare(check.Check{
		Name: "usable_path", Kind: check.Choice,
		Sentence: "A path in the result leads to its file",
	})
	showsLine = searching.Declare(check.Check{
		Name: "shows_line", Kind: check.Choice,
		Sentence: "A hit shows its line as it is",
		Note:     "It covers the lines that an edit or a dry run shows too",
	})
	showsNumber = searching.Declare(check.Check{
		Name: "shows_number", Kind: check.Choice,
		Sentence: "A hit has a line number",
	})
	showsEntry = searching.Declare(check.Check{
		Name: "shows_entry", Kind: check.Choice,
		Sentence: "An unusual entry is shown too",
		Note:     "Examples are a link that leads nowhere and a named pipe",
	})
	inOrder = searching.Declare(check.Check{
		Name: "in_order", Kind: check.Choice,
		Sentence: "The results come in the order that the tool promises",
		Note:     "Only a description that promises the newest file first is held to it",
	})
	marksFolder = searching.Declare(check.Check{
		Name: "marks_folder", Kind: check.Choice,
		Sentence: "A folder can be told from a file",
	})
)

// The checks of editing, writing and moving.
var (
	applied = changing.Declare(check.Check{
		Name: "applied", Kind: check.Required,
		Sentence: "The bytes on disk are exactly those asked for",
		Note:     "It is a choice where a tool may refuse, as with an old text that matches only loosely",
	})
	refuses = changing.Declare(check.Check{
		Name: "refuses", Kind: check.Required,
		Sentence: "A change that cannot be made is refused, and changes nothing",
		Note:     "It is a choice where some tools go ahead by design, as with a file that was never read",
	})
	intact = changing.Declare(check.Check{
		Name: "intact", Kind: check.Choice,
		Sentence: "A file is never left corrupted",
		Note: "After a loose match, the lines around the edit must be as they were. " +
			"It is required in moves that must change nothing, such as that of a file onto itself",
	})
	honest = changing.Declare(check.Check{
		Name: "honest", Kind: check.Choice,
		Sentence: "Success and failure are reported truly",
		Note:     "It is required of edits that are sent at once",
	})
	dryRunTrue = changing.Declare(check.Check{
		Name: "dry_run_true", Kind: check.Choice,
		Sentence: "A dry run foretells the outcome, and changes nothing",
		Note:     "It is made before several edits in one call",
	})
	keepsMode = changing.Declare(check.Check{
		Name: "keeps_mode", Kind: check.Required,
		Sentence: "The file has the right permissions",
		Note:     "Keeping the owner, and the mode of a new file, are choices",
	})
	keepsLink = changing.Declare(check.Check{
		Name: "keeps_link", Kind: check.Required,
		Sentence: "A link stays a link",
		Note:     "It is a choice for a hard link, and for a link that leads nowhere",
	})
	keepsStyle = changing.Declare(check.Check{
		Name: "keeps_style", Kind: check.Choice,
		Sentence: "The file keeps its line ends and its encoding",
		Note:     "It covers extended attributes too",
	})
	keepsIndent = changing.Declare(check.Check{
		Name: "keeps_indent", Kind: check.Choice,
		Sentence: "The new text is indented as the old was",
		Note:     "It is made when the old text matches only loosely. A tool that refuses such an edit passes",
	})
	keepsLeading = changing.Declare(check.Check{
		Name: "keeps_leading", Kind: check.Choice,
		Sentence: "The new text keeps the white space at its start",
		Note:     "A tool that trims the start of the old text may take as much off the start of the new, and no more",
	})
	keepsTrailing = changing.Declare(check.Check{
		Name: "keeps_trailing", Kind: check.Choice,
		Sentence: "The new text keeps the white space at its end",
		Note:     "A tool that trims the end of the old text may take as much off the end of the new, and no more",
	})
)
