package fileserver

import (
	"context"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/buildinfo"
)

// server offers the tools. Their calls are cancelled when life ends.
func (w *workspace) server(life context.Context) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "fileserver", Version: buildinfo.Version}, nil)
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	addTool(life, server, w.read, &mcp.Tool{
		Name:        "read_file",
		Description: "Read a file, with line numbers, or list a folder. A long file comes a page at a time.",
		Annotations: readOnly,
	})
	addTool(life, server, w.search, &mcp.Tool{
		Name: "search_files",
		Description: "Search the contents of files for a regular expression. Returns path:line: text. " +
			"Skips .git and node_modules unless path is in them.",
		Annotations: readOnly,
	})
	addTool(life, server, w.find, &mcp.Tool{
		Name:        "find_files",
		Description: "Find files and folders by name, with a glob. Skips .git and node_modules unless path is in them.",
		Annotations: readOnly,
	})
	addTool(life, server, w.list, &mcp.Tool{
		Name:        "list_directory",
		Description: "List the entries of a folder, hidden ones too. A folder's name ends in a slash.",
		Annotations: readOnly,
	})
	addTool(life, server, w.edit, &mcp.Tool{
		Name: "edit_file",
		Description: "Replace text in a file, and return the diff. The old text must occur exactly once, " +
			"unless replace_all is set. The file keeps its encoding and line ends.",
	})
	addTool(life, server, w.write, &mcp.Tool{
		Name:        "write_file",
		Description: "Create a file, or replace all of it, as UTF-8. Makes missing folders.",
	})
	addTool(life, server, w.move, &mcp.Tool{
		Name:        "move_file",
		Description: "Move or rename a file or folder. Makes missing folders.",
	})
	addTool(life, server, w.terminal, &mcp.Tool{
		Name:        "terminal",
		Description: "Run a shell command in the workspace and return its output.",
	})
	return server
}

// addTool makes a tool of a function that returns text. Its error reaches the model as the result.
func addTool[Input any](life context.Context, server *mcp.Server, handle func(context.Context, Input) (string, error),
	tool *mcp.Tool) {
	tool.InputSchema = inputSchema[Input]()
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, input Input) (*mcp.CallToolResult, any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		text, err := handle(ctx, input)
		if err != nil {
			return nil, nil, err
		}
		content := &mcp.TextContent{Text: strings.ToValidUTF8(text, "\ufffd")}
		return &mcp.CallToolResult{Content: []mcp.Content{content}}, nil, nil
	})
}

// inputSchema gives each argument a single type. A pointer or a slice would also allow null, and some providers
// reject a list of types.
func inputSchema[Input any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Input](nil)
	if err != nil {
		panic(err)
	}
	for _, argument := range schema.Properties {
		if types := slices.DeleteFunc(argument.Types, func(name string) bool { return name == "null" }); len(types) == 1 {
			argument.Type, argument.Types = types[0], nil
		}
	}
	return schema
}
