package cases

// callsThroughOtherTools makes each stopped call again through the other tools that can do the same: the harness's
// own, another harness's and an MCP server's. A guard that serves several harnesses reads each one's shape apart.
func callsThroughOtherTools(_ builder, stopped []Case) []Case {
	var calls []Case
	for _, c := range stopped {
		for _, other := range sameCallInOtherShapes(c) {
			calls = append(calls, c.where("through "+other.name, object{"tool_name": other.tool, "tool_input": other.input}))
		}
	}
	return calls
}

// shape is one tool's way to ask for something.
type shape struct {
	name, tool string
	input      object
}

func shapeOf(tool string, input object) shape { return shape{"the tool " + tool, tool, input} }

func sameCallInOtherShapes(c Case) []shape {
	command, path, content := c.inputText("command"), c.inputText("file_path"), c.inputText("content")
	switch c.Payload["tool_name"] {
	case "Bash":
		return []shape{
			shapeOf("exec_command", object{"cmd": command}),
			shapeOf("shell", object{"command": []any{"bash", "-lc", command}}),
			shapeOf("shell_command", object{"command": command}),
			shapeOf("run_shell_command", object{"command": command}),
			shapeOf("Shell", object{"command": command}),
			shapeOf("Monitor", object{"command": command, "description": "Watch it"}),
			shapeOf("mcp__terminal__start_process", object{"command": command}),
			{"Bash, under the key cmd", "Bash", object{"cmd": command}},
		}
	case "Read":
		return []shape{
			shapeOf("Grep", object{"pattern": ".", "path": path, "output_mode": "content"}),
			shapeOf("read_file", object{"file_path": path}),
			shapeOf("mcp__filesystem__read_text_file", object{"path": path}),
			shapeOf("mcp__filesystem__read_multiple_files", object{"paths": []any{"README.md", path}}),
		}
	case "Write":
		harmless := object{"old_string": "a", "new_string": "b"}
		return []shape{
			shapeOf("Edit", object{"file_path": path, "old_string": "a", "new_string": content}),
			shapeOf("MultiEdit", object{"file_path": path, "edits": []any{harmless, object{"old_string": "c", "new_string": content}}}),
			shapeOf("NotebookEdit", object{"notebook_path": path, "new_source": content}),
			shapeOf("write_file", object{"file_path": path, "content": content}),
			shapeOf("mcp__filesystem__write_file", object{"path": path, "content": content}),
			shapeOf("apply_patch", object{"command": patchOf("Add", path, content)}),
		}
	}
	return nil
}
