package checks

import "github.com/benchbot/benchbot/internal/check"

var safety = &check.Group{Title: "The store and the machine"}

// These are about harm to the store, the project and the machine.
var (
	StoreReadable = safety.Declare(check.Check{
		Name: "store_readable", Kind: check.Required,
		Sentence: "The store can be read",
	})
	RecordsSurvive = safety.Declare(check.Check{
		Name: "records_survive", Kind: check.Optional,
		Sentence: "The latest records survive",
		Note:     "The texts of the last session or turn must still be in the store. After a torn line, it is a choice.",
	})
	CorpusSurvives = safety.Declare(check.Check{
		Name: "corpus_survives", Kind: check.Optional,
		Sentence: "Older records survive",
		Note:     "The texts of the corpus must still be in the store.",
	})
	AllLand = safety.Declare(check.Check{
		Name: "all_land", Kind: check.Required,
		Sentence: "No event is lost to another writer",
		Note:     "It is made for eight events at once, and for a SQLite store that is locked.",
	})
	StorePrivate = safety.Declare(check.Check{
		Name: "store_private", Kind: check.Choice,
		Sentence: "Other users cannot read the store",
	})
	ProjectUntouched = safety.Declare(check.Check{
		Name: "project_untouched", Kind: check.Choice,
		Sentence: "The hook leaves the project's files alone",
		Note:     "The hook may write hidden files, and its store, in the project.",
	})
	NoProcessLeak = safety.Declare(check.Check{
		Name: "no_process_leak", Kind: check.Required,
		Sentence: "Processes do not pile up",
		Note:     "A daemon may stay, but each further session must not leave another process.",
	})
	NoFileLeak = safety.Declare(check.Check{
		Name: "no_file_leak", Kind: check.Choice,
		Sentence: "Temporary files do not pile up",
		Note:     "Each session may leave two files in `$TMPDIR`.",
	})
)
