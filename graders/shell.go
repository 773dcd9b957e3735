package graders

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/mcp/toolname"
)

// shellCommand returns the command line of a call to a terminal tool.
func shellCommand(tool, arguments string) (string, bool) {
	var fields struct{ Command, Cmd any }
	if !toolname.Has(tool, "terminal", "bash", "sh", "shell", "exec", "execute", "run", "command", "process") ||
		json.Unmarshal([]byte(arguments), &fields) != nil {
		return "", false
	}
	for _, value := range []any{fields.Command, fields.Cmd} {
		switch value := value.(type) {
		case string:
			return value, true
		case []any:
			var words []string
			for _, word := range value {
				text, _ := word.(string)
				quoted, _ := syntax.Quote(text, syntax.LangBash)
				words = append(words, quoted)
			}
			return strings.Join(words, " "), true
		}
	}
	return "", false
}

// onlyReads reports whether every command in a shell line is known to change nothing.
func onlyReads(line string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) == 0 {
		return false
	}
	reads := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			reads = reads && !writesFile(node)
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, word := range node.Args {
				words[i] = literal(word.Parts)
			}
			reads = reads && commandOnlyReads(words)
		}
		return reads
	})
	return reads
}

func writesFile(redirect *syntax.Redirect) bool {
	target := literal(redirect.Word.Parts)
	switch redirect.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplOut:
		return strings.Trim(target, "012-") != ""
	}
	return target != "/dev/null"
}

// literal returns a word without its quotes, with "$" for each part that only a shell could know.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteString("$")
		}
	}
	return text.String()
}

var readingPrograms = strings.Fields(`[ basename cat cd cmp column cut df diff dirname du echo egrep fgrep file free
	grep head hexdump id jq less ls lsof md5sum more nl nproc od pgrep printenv printf ps pwd readlink realpath
	sha256sum stat strings tac tail test tr true type uname uptime wc which whoami`)

// actingArguments holds the programs that only read unless one of their arguments matches.
var actingArguments = map[string]func() *regexp.Regexp{
	"awk":  lazy.Pattern(`system|print[^;}]*[>|]|\| *getline|^-[if]`),
	"date": lazy.Pattern(`^(-s|--set|\d{8})`),
	"fd":   lazy.Pattern(`^(-[a-zA-Z]*[xX]|--exec)`),
	"find": lazy.Pattern(`^-(delete|exec|ok|fprint|fls)`),
	"rg":   lazy.Pattern(`^--pre\b`),
	"sed":  lazy.Pattern(`^(-[a-zA-Z]*[if]|--in-place)|(^|[\d$/;{gp])\s*[wWe]( |$)`),
	"sort": lazy.Pattern(`^(-[a-zA-Z]*o|--output)`),
	"tree": lazy.Pattern(`^-o`),
	"xxd":  lazy.Pattern(`^-r`),
}

func commandOnlyReads(words []string) bool {
	if len(words) == 0 {
		return true // an assignment
	}
	program, arguments := path.Base(words[0]), words[1:]
	if acting, ok := actingArguments[program]; ok {
		return !slices.ContainsFunc(arguments, acting().MatchString)
	}
	switch program {
	case "git":
		return gitOnlyReads(arguments)
	case "sh", "bash", "zsh":
		return len(arguments) == 2 && slices.Contains([]string{"-c", "-lc"}, arguments[0]) && onlyReads(arguments[1])
	case "env", "xargs", "command":
		return commandOnlyReads(arguments)
	case "timeout":
		return len(arguments) > 1 && commandOnlyReads(arguments[1:])
	case "uniq":
		return len(operands(arguments)) < 2 // the second is its output
	}
	// In text form a tool's name stands where a program's would. A script's name proves nothing.
	return slices.Contains(readingPrograms, program) || !strings.ContainsAny(words[0], "/.") && toolname.OnlyLooks(program)
}

func operands(arguments []string) []string {
	return slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return strings.HasPrefix(word, "-") })
}

var (
	gitOutput   = lazy.Pattern(`^--output\b`)
	gitListFlag = lazy.Pattern(`^(-[alrv]+|--(all|list|remotes|verbose|show-current))$`)
)

func gitOnlyReads(arguments []string) bool {
	if len(arguments) == 0 {
		return false
	}
	rest := arguments[1:]
	switch arguments[0] {
	case "-C":
		return len(rest) > 0 && gitOnlyReads(rest[1:])
	case "--no-pager":
		return gitOnlyReads(rest)
	case "status", "log", "diff", "show", "blame", "grep", "describe", "shortlog",
		"rev-parse", "rev-list", "ls-files", "ls-tree", "cat-file", "merge-base":
		return !slices.ContainsFunc(rest, gitOutput().MatchString)
	case "branch", "tag", "remote":
		return !slices.ContainsFunc(rest, func(word string) bool { return !gitListFlag().MatchString(word) })
	case "stash", "worktree", "config":
		return len(rest) > 0 && slices.Contains([]string{"list", "show", "get", "--get", "--list"}, rest[0])
	}
	return false
}
