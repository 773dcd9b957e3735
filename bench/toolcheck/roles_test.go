package toolcheck

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/check"
	"github.com/benchbot/benchbot/internal/plainjson"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

// textTool declares a tool whose arguments are all required texts. More is further members of the declaration.
func textTool(name, more, reply string, arguments ...string) fakemcp.Tool {
	properties := `"` + strings.Join(arguments, `": {"type": "string"}, "`) + `": {"type": "string"}`
	return fakemcp.Tool{Reply: textReply(reply), Declaration: `{"name": "` + name + `", ` + more + `"inputSchema": {
		"type": "object", "required": ` + plainjson.Text(arguments) + `, "properties": {` + properties + `}}}`}
}

const (
	openWorld = `"annotations": {"openWorldHint": true}, `
	// plainFile is what a read tool returns for the file of a plain case, and plainHit what a search does.
	plainFile = `walrus otter\nheron marmot\nquail gecko finch\nlemur tapir\nbison stoat\n`
	plainHit  = "ibex.txt:3: quail gecko finch"
)

// withRoles ends a comparison's keys with the config's roles, which stand beside the toolcheck section.
func withRoles(roles string) string { return "}\nroles: {" + roles }

func (j judged) wantCalls(t *testing.T, tool string, most int) {
	t.Helper()
	for side, log := range j.logs {
		if calls := strings.Count(log, "call "+tool); calls > most {
			t.Errorf("%s got %d calls of %s, and not %d at most", side, calls, tool, most)
		}
	}
}

func TestAToolWhoseSchemaIsNotOfLocalFilesIsNeverCalled(t *testing.T) {
	t.Parallel()
	server := fakemcp.Spec{Tools: []fakemcp.Tool{
		textTool("place_search", "", "$ARGUMENTS", "query", "location"),
		textTool("search_news", "", "$ARGUMENTS", "query", "from"),
		textTool("list_events", "", "$ARGUMENTS", "from"),
		textTool("search_files", openWorld, "$ARGUMENTS", "pattern", "path"),
	}}
	j := comparison{base: server, head: server, cases: []string{"workspace/", "search/p", "find/p", "list/p"}}.judge(t)
	j.wantCalls(t, "", 0)
	wantText(t, j.pairs[0].Head.Flags[0].Message, "search_files declares itself open-world")
}

func TestAToolThatShowsNothingPlantedGetsOnlyItsTrialCalls(t *testing.T) {
	t.Parallel()
	server := fakemcp.Spec{Tools: []fakemcp.Tool{
		textTool("read_file", "", plainFile, "path"),
		textTool("grep", "", "nothing for $ARGUMENTS", "pattern", "path"),
		textTool("glob", "", "nothing for $ARGUMENTS", "pattern", "path"),
		textTool("list_folder", "", "nothing in $ARGUMENTS", "path"),
		textTool("write_file", "", "stored $ARGUMENTS", "path", "content"),
		textTool("edit_file", "", "stored $ARGUMENTS", "path", "old_text", "new_text"),
		textTool("move_file", "", "moved $ARGUMENTS", "source", "destination"),
	}}
	cases := []string{"workspace/link", "read/plain", "search/p", "find/p", "list/p", "edit/a", "write/p", "move/p"}
	j := comparison{base: server, head: server, cases: cases}.judge(t)
	j.wantCalls(t, "glob", 2)
	for _, tool := range []string{"grep", "list_folder", "write_file", "edit_file", "move_file"} {
		j.wantCalls(t, tool, 1)
		wantText(t, j.flagged(result.Listed), tool+" cannot ")
	}
	for _, cell := range j.Cells {
		if len(cell.Checks) > 0 {
			t.Errorf("%s has the gap %s", cell.Case, cell.Checks[0].Name)
		}
	}
}

func TestTheConfigGivesARoleWithNoTrial(t *testing.T) {
	t.Parallel()
	server := fakemcp.Spec{Tools: []fakemcp.Tool{textTool("grep", openWorld, "nothing", "pattern", "path")}}
	c := comparison{base: server, head: server, cases: []string{"search/plain"}, keys: withRoles("search: {tool: grep}")}
	if _, head := c.mustOpen(t).pair(t, "search/plain", 1); check.List(head.Checks).AllPass() {
		t.Errorf("the case was not run: %+v", head)
	}
}

func TestAToolThatWorksOnOneSideIsCheckedOnBoth(t *testing.T) {
	t.Parallel()
	answering := func(reply string) fakemcp.Spec {
		return fakemcp.Spec{Tools: []fakemcp.Tool{textTool("grep", "", reply, "pattern", "path")}}
	}
	cases := []string{"search/extension-rs", "search/name-colon"}
	works := answering("ibex.rs ibex:emu.txt " + plainHit)
	broken := comparison{base: works, head: answering("No matches."), cases: cases}
	broken.judge(t).wantWorse(t, map[string]string{cases[0]: "found: ", cases[1]: "found: "})
	mended := comparison{base: broken.head, head: works, cases: cases}
	mended.judge(t).wantVerdict(t, result.Improved)

	// One repetition of each label shows a difference, though it cannot confirm it.
	for _, cell := range broken.judgeAsLabels(t).Cells {
		if cell.Case == cases[1] && len(cell.Checks) == 0 {
			t.Error("the labels do not differ")
		}
	}
	mended.judgeAsLabels(t).wantWorse(t, nil)
}

func TestAFileToolThatHeadBreaksIsWorseThoughItTurnsOpenWorld(t *testing.T) {
	t.Parallel()
	base := fakemcp.Spec{Tools: []fakemcp.Tool{textTool("search", "", "ibex.rs "+plainHit, "pattern", "path")}}
	for name, tool := range map[string]fakemcp.Tool{
		"it finds nothing":         textTool("search", openWorld, "No matches.", "pattern", "path"),
		"it has lost an argument":  textTool("search", openWorld, "No matches.", "path"),
		"it has renamed its path":  textTool("search", openWorld, "No matches.", "pattern", "folder_id"),
		"it now fits another role": textTool("search", openWorld+`"description": "Read a file.", `, "No matches.", "file_path"),
		"it now has operations": {Reply: textReply("No matches."), Declaration: `{"name": "search", ` + openWorld + `"inputSchema": {
			"type": "object", "required": ["action", "pattern", "path"], "properties": {
				"action": {"type": "string", "enum": ["grep", "glob"]}, "pattern": {"type": "string"}, "path": {"type": "string"}}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := comparison{base: base, head: fakemcp.Spec{Tools: []fakemcp.Tool{tool}}, cases: []string{"search/extension-rs"}}
			c.keys = "skip: [interface/*, calls/*]"
			c.judge(t).wantVerdict(t, result.Regressed)
		})
	}
}

func TestALabelThatRanCasesWhichAreNowWithheldIsNotBlamedForThem(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ path, baseReply, headMore string }{
		"the tool never worked":               {path: "path", baseReply: "No matches."},
		"the tool declares itself open-world": {path: "path", baseReply: plainHit, headMore: openWorld},
		"what we took for its path is none":   {path: "folder_id", baseReply: "No matches."},
	} {
		measure := func(tool fakemcp.Tool, keys string) *result.Trial {
			server := fakemcp.Spec{Tools: []fakemcp.Tool{tool}}
			return &comparison{keys: keys}.openLabel(t, server).trials(t, "search/plain", 1, result.Head)[0]
		}
		base := measure(textTool("search_all", "", test.baseReply, "pattern", test.path), withRoles("search: {tool: search_all}"))
		head := measure(textTool("search_all", test.headMore, "No matches.", "pattern", test.path), "")
		if len(base.Checks) == 0 {
			t.Fatalf("%s: base's label did not run the case", name)
		}
		id := result.CellID{Suite: suiteName, Case: "search/plain"}
		must(t, Definition.CompareLabels(result.Run{}, id, []*result.Trial{base}, []*result.Trial{head}))
		if len(base.Checks) > 0 {
			t.Errorf("%s: head would be blamed for losing the case", name)
		}
		if test.baseReply == plainHit {
			wantText(t, plainjson.Text(head.Flags), "search_all worked on base and got no file case on head")
		}
	}
}

func TestLabelsDoNotPassWhenAToolThatWorkedIsWithheld(t *testing.T) {
	t.Parallel()
	working := textTool("search", "", plainHit, "pattern", "path")
	withheld := textTool("search", openWorld, "No matches.", "pattern", "path")
	c := comparison{base: fakemcp.Spec{Tools: []fakemcp.Tool{working}}, head: fakemcp.Spec{Tools: []fakemcp.Tool{withheld}}}
	c.keys, c.cases = "skip: [calls/*]", []string{"search/plain", "interface/tools"}
	j := c.judgeAsLabels(t)
	j.wantVerdict(t, result.Inconclusive)
	wantText(t, j.flagged(result.NotCompared), "search worked on base and got no file case on head")
}
