package roles_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/mcp/roles"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func assign(t *testing.T, overrides roles.Overrides, tools ...result.Tool) *roles.Set {
	t.Helper()
	set, err := roles.Assign(tools, overrides)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

var listOfEdits = result.Tool{Name: "edit_file", Schema: `{"required": ["path", "edits"], "properties": {
	"path": {"type": "string"}, "dryRun": {"type": "boolean"},
	"edits": {"type": "array", "items": {"$ref": "#/$defs/edit"}}},
	"$defs": {"edit": {"type": "object", "required": ["oldText", "newText"],
		"properties": {"oldText": {"type": "string"}, "newText": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}}}`}

func TestRolesComeFromSchemas(t *testing.T) {
	for name, test := range map[string]struct {
		tools []result.Tool
		want  []string
	}{
		"a list of edits behind a reference": {
			tools: []result.Tool{listOfEdits},
			want:  []string{"edit: {tool: edit_file, old: edits.oldText, new: edits.newText, path: path, dry_run: dryRun}"},
		},
		"a search in the background, with a mode for names": {
			tools: []result.Tool{
				fakemcp.Offered("start_search", "Start a search.", "path!:string", "pattern!:string", "searchType:files|content"),
				fakemcp.Offered("get_more_search_results", "", "sessionId!:string"),
			},
			want: []string{
				"search: {tool: start_search, pattern: pattern, path: path}",
				"find: {tool: start_search, pattern: pattern, path: path}",
				"results: {tool: get_more_search_results, session: sessionId}",
			},
		},
		"one tool with several operations": {
			tools: []result.Tool{fakemcp.Offered("str_replace_editor", "Works on files.",
				"command!:view|create|str_replace|undo_edit",
				"path!:string", "file_text:string", "old_str:string", "new_str:string", "view_range:array")},
			want: []string{
				"read: {tool: str_replace_editor view, path: path, range: view_range}",
				"edit: {tool: str_replace_editor str_replace, old: old_str, new: new_str, path: path}",
				"write: {tool: str_replace_editor create, path: path, content: file_text}",
			},
		},
		"names that only the descriptions explain": {
			tools: []result.Tool{
				fakemcp.Offered("peek", "Show the lines of a file.", "doc!:string:Path of the file",
					"n0:integer:First line to show"),
				fakemcp.Offered("hunt", "Search inside files.", "what!:string:Text to look for",
					"top:string:The folder to start in"),
				fakemcp.Offered("stash", "Write a whole file.", "doc!:string:Path of the file", "stuff!:string:The new content"),
			},
			want: []string{
				"read: {tool: peek, path: doc, start: n0}",
				"search: {tool: hunt, pattern: what, path: top}",
				"write: {tool: stash, path: doc, content: stuff}",
			},
		},
		"a deprecated twin comes second": {
			tools: []result.Tool{
				fakemcp.Offered("read_file", "DEPRECATED: use read_text_file.", "path!:string"),
				fakemcp.Offered("read_text_file", "", "path!:string"), fakemcp.Offered("read_media_file", "", "path!:string"),
			},
			want: []string{"read: {tool: read_text_file, path: path}; also read_file"},
		},
		"tools that run things, or work on other stores, have no role": {
			tools: []result.Tool{
				fakemcp.Offered("terminal", "Read a file with cat.", "command!:string", "path:string"),
				fakemcp.Offered("read_and_delete", "", "path!:string"), fakemcp.Offered("delete_file", "", "path!:string"),
				fakemcp.Offered("copy_file", "", "source!:string", "destination!:string"),
				fakemcp.Offered("create_or_update_file", "", "owner!:string", "path!:string", "content!:string"),
				fakemcp.Offered("write_memory", "", "path!:string", "content!:string"),
				fakemcp.Offered("write_file", "", "path!:string", "content!:string", "expected_hash!:string"),
				fakemcp.Offered("web_search", "Search the text of the web.", "query!:string"),
			},
		},
	} {
		if diff := cmp.Diff(test.want, assign(t, nil, test.tools...).Describe()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestARoleNeedsEvidenceOfLocalFiles(t *testing.T) {
	open := func(tool result.Tool) result.Tool {
		tool.OpenWorld = true
		return tool
	}
	reader := fakemcp.Offered("peek", "Show the lines of a file.", "doc!:string:Path of the file")
	dated := result.Tool{Name: "search_drafts", Description: "Search drafts and their attached files.",
		Schema: `{"properties": {"query": {"type": "string"}, "from": {"type": "string", "format": "date-time"}}}`}
	for _, tool := range []result.Tool{
		fakemcp.Offered("place_search", "Search for places.", "query!:string", "location:string"),
		fakemcp.Offered("find_shops", "Search the business directory.", "query!:string", "location:string"),
		fakemcp.Offered("find_shops", "Search for shops, with their menus as files.", "query!:string", "location:string:A city"),
		fakemcp.Offered("search_news", "", "query!:string", "from:string"),
		fakemcp.Offered("search_emails", "Search the mail.", "query!:string", "folder:string"),
		fakemcp.Offered("search_code", "Search the web for source files.", "query!:string"),
		fakemcp.Offered("search", "Search for anything.", "query!:string"),
		fakemcp.Offered("list_events", "List the events.", "from!:string", "to:string"),
		fakemcp.Offered("list_files", "List the files of a folder.", "folder_id!:string"),
		fakemcp.Offered("read_file", "Read a file.", "fileId!:string"),
		fakemcp.Offered("read_page", "Get the contents of a page.", "name!:string"),
		fakemcp.Offered("create_contact", "", "name!:string", "text!:string"),
		fakemcp.Offered("update_record", "", "name!:string", "from!:string", "to!:string"),
		fakemcp.Offered("move_card", "Move a card to another column.", "from!:string", "to!:string"),
		fakemcp.Offered("notes", "Keeps notes.", "action!:create|list", "name!:string", "text:string"),
		dated,
		open(fakemcp.Offered("read_file", "Read a file.", "path!:string")),
		open(fakemcp.Offered("grep", "Search in files.", "pattern!:string", "path:string")),
		open(fakemcp.Offered("write_file", "", "path!:string", "content!:string", "isUrl:boolean")),
	} {
		for _, others := range [][]result.Tool{nil, {reader}} {
			set := assign(t, nil, append(others, tool)...)
			if !slices.Contains(set.Unplaced(), tool.Name) {
				t.Errorf("%s (%s) has a role: %q", tool.Name, tool.Description, set.Describe())
			}
		}
	}
	for _, tool := range []result.Tool{
		fakemcp.Offered("search", "Search the workspace for a text.", "query!:string"),
		fakemcp.Offered("search", "Search the text of the files.", "query!:string", "location:string"),
		fakemcp.Offered("rg", "", "pattern!:string"),
		fakemcp.Offered("browse", "List the entries of a folder.", "where!:string"),
		fakemcp.Offered("amend", "Replace a passage.", "doc!:string:The document to change", "old!:string", "new!:string"),
		fakemcp.Offered("move", "", "source!:string", "destination!:string"),
		fakemcp.Offered("relocate", "Move or rename a file.", "from!:string", "to!:string"),
		fakemcp.Offered("read_any", "", "path_or_url!:string"),
		open(fakemcp.Offered("read_file", "Read files and URLs.", "path!:string", "isUrl:boolean")),
	} {
		if unplaced := assign(t, nil, reader, tool).Unplaced(); len(unplaced) > 0 {
			t.Errorf("%s (%s) has no role", tool.Name, tool.Description)
		}
	}
}

func TestArgumentsAreNestedAsTheSchemaAsks(t *testing.T) {
	nestedRead := result.Tool{Name: "get_text_file_contents", Schema: `{"required": ["files"], "properties": {"files": {
		"type": "array", "items": {"type": "object", "required": ["file_path", "ranges"], "properties": {
			"file_path": {"type": "string"}, "ranges": {"type": "array", "items": {"type": "object", "required": ["start"],
				"properties": {"start": {"type": "integer"}, "end": {"type": ["integer", "null"]}}}}}}}}}`}
	write := fakemcp.Offered("write_file", "", "path!:string", "content!:string", "mode:rewrite|append", "explanation!:string")
	set := assign(t, nil, nestedRead, listOfEdits, write, fakemcp.Offered("read_many", "", "paths!:array"))
	edit := func(old, text string) roles.Values { return roles.Values{roles.Old: old, roles.New: text} }
	for got, want := range map[string]string{
		set.Tool(roles.Read).Arguments(roles.Values{roles.Path: "a"}): `{"files":[{"file_path":"a","ranges":[{"start":1}]}]}`,
		set.Tool(roles.Edit).Arguments(roles.Values{roles.Path: "a"}, edit("<", "b"), edit("c", "d")): `{"edits":[` +
			`{"newText":"b","oldText":"<"},{"newText":"d","oldText":"c"}],"path":"a"}`,
		set.Tool(roles.ReadMany).Arguments(nil, roles.Values{roles.Path: "a"},
			roles.Values{roles.Path: "b"}): `{"paths":["a","b"]}`,
		set.Tool(roles.Write).Arguments(roles.Values{roles.Path: "a", roles.Content: "b",
			roles.Append: true}): `{"content":"b",` +
			`"explanation":"","mode":"append","path":"a"}`,
		set.Tool(roles.Write).Arguments(roles.Values{roles.Path: "a", roles.Content: "b",
			roles.Overwrite: true}): `{"content":"b",` +
			`"explanation":"","mode":"rewrite","path":"a"}`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHeadKeepsTheToolsThatBaseUses(t *testing.T) {
	base := assign(t, nil, fakemcp.Offered("peek", "Show the lines of a file.", "doc!:string:Path of the file",
		"offset:integer:0-based"))
	reworded := fakemcp.Offered("peek", "Gets you what is in there.", "doc!:string:Which one", "offset:integer:Where to begin",
		"limit:integer")
	head, err := roles.Follow(base, []result.Tool{fakemcp.Offered("read_file", "", "path!:string"), reworded}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"read: {tool: peek, path: doc, start: offset, count: limit}; also read_file"},
		head.Describe()); diff != "" {
		t.Error(diff)
	}
	if lines := head.Tool(roles.Read).Lines; lines.Origin != 0 || !lines.Declared {
		t.Errorf("head counts lines as %+v", lines)
	}
	if older := head.Tool(roles.Read).AsOnBase(); older.Has(roles.Count) || !older.Has(roles.Start) {
		t.Error("as on base, it should take a start and no count")
	}
}

func TestOverrides(t *testing.T) {
	tools := []result.Tool{fakemcp.Offered("zap", "", "a!:string", "b:string"), fakemcp.Offered("read_file", "", "path!:string"),
		fakemcp.Offered("ping", "")}
	search := roles.Overrides{"search": {"tool": "zap", "pattern": "a", "path": "b"}, "read": {"tool": "none"}}
	set := assign(t, search, tools...)
	if diff := cmp.Diff([]string{"search: {tool: zap, pattern: a, path: b}"}, set.Describe()); diff != "" {
		t.Error(diff)
	}
	if unplaced := set.Unplaced(); !slices.Equal(unplaced, []string{"read_file", "ping"}) {
		t.Errorf("unplaced: %v", unplaced)
	}
	if head, err := roles.Follow(set, tools[1:], search); err != nil || head.Tool(roles.Search) != nil {
		t.Errorf("a tool that head lost gave %v", err)
	}
	for want, keys := range map[string]map[string]string{
		`there is no tool "zip"; the subject offers zap, read_file, ping`: {"tool": "zip"},
		`zap has no argument "c"; it takes a, b`:                          {"tool": "zap", "pattern": "c"},
		"say which argument of zap is the pattern":                        {"tool": "zap"},
		"no tool has this role":                                           {"pattern": "a"},
	} {
		if _, err := roles.Assign(tools, roles.Overrides{"search": keys}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", keys, err, want)
		}
	}
	if err := roles.CheckOverride("search", map[string]string{"patern": "a"}); err == nil ||
		!strings.Contains(err.Error(), "pattern") {
		t.Errorf("a misspelt part gave %v", err)
	}
}

func FuzzSchemas(f *testing.F) {
	f.Add(listOfEdits.Schema)
	f.Add(`{"$ref": "#/$defs/a", "$defs": {"a": {"properties": {"path": {"type": "string"}, "old": {"$ref": "#/$defs/a"}}}}}`)
	f.Add(`{"required": ["a"], "properties": {"a": true, "path": {"items": [1]}}}`)
	f.Fuzz(func(t *testing.T, schema string) {
		set := assign(t, nil, result.Tool{Name: "read_file", Schema: schema}, result.Tool{Name: "edit", Schema: schema})
		for _, role := range roles.All() {
			if tool := set.Tool(role); tool != nil &&
				!json.Valid([]byte(tool.Arguments(roles.Values{roles.Path: "a", roles.Old: "b"}))) {
				t.Error("the arguments are not JSON")
			}
		}
	})
}
