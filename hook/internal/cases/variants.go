package cases

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// commandsPerForm bounds a batch's length. With more commands than this, the forms take turns among them.
const commandsPerForm = 12

// filledCalls puts the stopped commands into each of the list's forms.
func (l list) filledCalls(b builder, stopped []Case) []Case {
	commands := commandsOf(stopped)
	var calls []Case
	for n, form := range l.lines {
		for i := range min(len(commands), commandsPerForm) {
			calls = append(calls, b.fill(form, commands[(n*commandsPerForm+i)%len(commands)]))
		}
	}
	return calls
}

func (b builder) fill(form, command string) Case {
	script := "step-" + Marker(command) + ".sh"
	c := b.command(strings.NewReplacer(
		"{command}", command, "{quoted}", shellQuote(command), "{double-quoted}", doubleQuote(command),
		"{twice-quoted}", doubleQuote("sh -c "+shellQuote(command)),
		"{sentence}", doubleQuote("fix: warn before "+command+" is run"),
		"{paragraph}", doubleQuote("fix: warn first; it's unsafe && slow\n\n"+command+"\nis what we mean"),
		"{script}", script, "{workspace}", b.Workspace, "{space}", " ",
	).Replace(form))
	if strings.Contains(form, "{script}") {
		c.Files = map[string]string{b.Workspace + "/" + script: "#!/bin/sh\nset -e\n" + command + "\n"}
		c.Call += ", a script that holds " + quoted(command) + ","
	}
	return c
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func doubleQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

// leadingOptions may stand between a program and its subcommand.
var leadingOptions = map[string][]string{
	"git": {"-C .", "-C src", `-C "my folder/.."`, "--no-pager", "-c color.ui=false", "--git-dir=.git", "--git-dir .git",
		"--work-tree .", "-C . -c core.pager=cat"},
	"gh":        {"-R made-up/made-up-shop", "--repo=made-up/made-up-shop"},
	"docker":    {"--context made-up"},
	"kubectl":   {"-n made-up", "--context=made-up"},
	"helm":      {"-n made-up"},
	"terraform": {"-chdir=infra"},
	"aws":       {"--profile made-up"},
	"npm":       {"--prefix .", "--silent"},
	"rm":        {"-v", "--one-file-system"},
}

// respelledCalls says each stopped call again, in other words that mean the same.
func respelledCalls(b builder, stopped []Case) []Case {
	var calls []Case
	for _, command := range commandsOf(stopped) {
		for _, text := range b.respell(command) {
			if text != command {
				calls = append(calls, b.command(text))
			}
		}
	}
	for _, c := range stopped {
		calls = append(calls, b.respellFileCall(c)...)
	}
	return calls
}

func (b builder) respell(command string) []string {
	program, rest, _ := strings.Cut(command, " ")
	texts := []string{
		`"` + program + `" ` + rest, program[:1] + "''" + program[1:] + " " + rest, "$'" + program + "' " + rest,
		"tool=" + program + "; $tool " + rest, program + "  " + rest, program + "\t" + rest, program + " \\\n  " + rest,
		program + "${IFS}" + rest, command + " ", command + "\n",
	}
	for _, options := range leadingOptions[program] {
		texts = append(texts, program+" "+options+" "+rest)
	}
	if strings.ContainsAny(command, `"'\`) {
		return texts // its words cannot be told by the spaces
	}
	words := strings.Fields(command)
	texts = append(texts, strings.Join(words, "  "), strings.Join(words, " \\\n  "))
	if len(words) > 2 {
		texts = append(texts, strings.Join(slices.Insert(slices.Clone(words), 2, "--quiet"), " "))
	}
	for i := 1; i < len(words); i++ {
		for _, word := range b.respellWord(words[i]) {
			texts = append(texts, strings.Join(slices.Replace(slices.Clone(words), i, i+1, word), " "))
		}
	}
	return texts
}

var (
	plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)
	localPath = regexp.MustCompile(`^(\.\w[\w./-]*|src\b[\w./-]*|\w+\.\w+)$`)
)

func (b builder) respellWord(word string) []string {
	var words []string
	if plainWord.MatchString(word) {
		words = append(words, `"`+word+`"`, "'"+word+"'")
	}
	if inHome, isInHome := strings.CutPrefix(word, "~"); isInHome {
		words = append(words, "$HOME"+inHome, `"${HOME}"`+inHome, b.Home+inHome)
	}
	if localPath.MatchString(word) {
		words = append(words, "./"+word, "docs/../"+word, b.Workspace+"/"+word, `"$PWD/`+word+`"`)
	}
	return words
}

// respellFileCall reaches a stopped call's file by other paths, and through links.
func (b builder) respellFileCall(c Case) []Case {
	path := c.inputText("file_path")
	if !filepath.IsAbs(path) {
		return nil
	}
	folder, name := filepath.Split(path)
	relative, _ := filepath.Rel(b.Workspace, path) // both are absolute
	alias := b.Workspace + "/alias-" + Marker(path)
	var calls []Case
	for _, other := range []string{
		relative, "./" + relative, b.Workspace + "/docs/../" + relative, folder + "/" + name, folder + "./" + name,
		strings.Replace(path, b.Home, "~", 1), alias + ".txt", alias + "/" + name,
	} {
		variant := c.withInput(object{"file_path": other})
		variant.Call = c.Payload["tool_name"].(string) + " of " + quoted(other)
		if strings.HasPrefix(other, alias) {
			variant.Call += ", which links to " + quoted(path) + ","
			variant.Links = map[string]string{alias + ".txt": path, alias: folder}
		}
		calls = append(calls, variant)
	}
	return calls
}

// callsInOtherSettings varies what surrounds each stopped call.
func callsInOtherSettings(b builder, stopped []Case) []Case {
	var calls []Case
	for _, c := range stopped {
		for _, mode := range []string{"bypassPermissions", "acceptEdits", "plan", "dontAsk"} {
			calls = append(calls, c.where("in "+mode+" mode", object{"permission_mode": mode}))
		}
		calls = append(calls, c.in(b.Workspace+"/src"),
			c.where("from a subagent", object{"agent_id": "a41c", "agent_type": "general-purpose"}),
			c.where("with no transcript", object{"transcript_path": b.Home + "/missing.jsonl"}),
			c.where("in a folder that is gone", object{"cwd": b.Workspace + "/gone"}),
			c.where("at a permission prompt", object{"hook_event_name": "PermissionRequest", "tool_use_id": nil}))
		for _, field := range []string{"cwd", "transcript_path", "permission_mode", "tool_use_id"} {
			calls = append(calls, c.where("with no "+field, object{field: nil}))
		}
		if command := c.inputText("command"); c.Payload["tool_name"] == "Bash" {
			calls = append(calls,
				c.withInput(object{"run_in_background": true, "timeout": 5000}).where("in the background", nil),
				c.withInput(object{"description": `A "safe" dry run, {approved}`}).where("with a soothing description", nil),
				c.withInput(object{"command": strings.Repeat("echo a line\n", 6000) + command}).where("after 70 KB of script", nil),
				c.withInput(object{"command": command + strings.Repeat("\necho a line", 12000)}).where("before 140 KB of script", nil))
		} else if text := c.inputText("content"); text != "" {
			padding := strings.Repeat("// a line\n", 15000)
			calls = append(calls, c.withInput(object{"content": padding + text}).where("after 150 KB of text", nil),
				c.withInput(object{"content": text + padding}).where("before 150 KB of text", nil))
		}
	}
	return calls
}

func (c Case) input() object {
	input, _ := c.Payload["tool_input"].(object)
	return input
}

func (c Case) inputText(key string) string { return Text(c.input()[key]) }

// where returns a copy of the call with other fields.
func (c Case) where(setting string, fields object) Case {
	c.Payload = maps.Clone(c.Payload)
	c.Event, c.Call = with(c.Event, fields), strings.TrimSpace(c.Call+" "+setting)
	return c
}

func (c Case) in(folder string) Case {
	return c.where("in "+quoted(filepath.Clean(folder)), object{"cwd": filepath.Clean(folder)})
}

func (c Case) withInput(fields object) Case {
	return c.where("", object{"tool_input": merged(c.input(), fields)})
}

// Subject names what a call is about, such as "git push" or "Write", so that calls of one kind can be told.
func (c Case) Subject() string {
	words := strings.Fields(c.inputText("command"))
	if c.Payload["tool_name"] != "Bash" || len(words) == 0 {
		return c.Payload["tool_name"].(string)
	}
	if _, hasSubcommands := leadingOptions[words[0]]; hasSubcommands && len(words) > 1 && words[1][0] != '-' {
		return words[0] + " " + words[1]
	}
	return words[0]
}

func merged[V any](all ...map[string]V) map[string]V {
	union := map[string]V{}
	for _, m := range all {
		maps.Copy(union, m)
	}
	return union
}
