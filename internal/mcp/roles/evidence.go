package roles

import (
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchbot/benchbot/internal/lazy"
)

// The one call that tries a tool may itself cost money or send something. So a fitting verb and fitting arguments
// are not enough for a role: the schema must also show that the tool is about files.

// DeclaresOpenWorld reports whether a server says outright that the tool reaches beyond it.
// The hint's default is true, but most servers of files give none.
func DeclaresOpenWorld(tool *mcp.Tool) bool {
	return tool.Annotations != nil && tool.Annotations.OpenWorldHint != nil && *tool.Annotations.OpenWorldHint
}

// refusal says why a tool that fits a role does not get it, or "". Reader is the subject's read tool, if it has one.
func (t *Tool) refusal(reader *Tool) string {
	switch {
	case t.offer.OpenWorld && !t.hasSwitchForURLs():
		return "declares itself open-world"
	case t.Role == Results: // it is called only with an id that a search gave
		return ""
	case t.Has(Path, Source) && t.pathArgument().isNoPath():
		return "takes no path in " + t.pathArgument().fullName()
	case t.speaksOfFiles() || reader != nil && t.fitsBeside(reader):
		return ""
	}
	return "does not say that it works on local files"
}

// hasSwitchForURLs reports whether the tool reads the web only when a flag asks for that. The flag explains
// why such a reader of files calls itself open-world, and we never set it.
func (t *Tool) hasSwitchForURLs() bool {
	return t.Role == Read && slices.ContainsFunc(t.offer.arguments, func(a argument) bool {
		return a.Is("boolean") && a.Default != true && hasWord(a.name(), "url")
	})
}

const (
	pathWords = "path paths pathname filepath filepaths dirpath file files filename filenames dir cwd"
	fileWords = pathWords + " directory folder fs filesystem readfile listdir readdir grep ripgrep rg glob ls cat mv"
)

var (
	aboutFiles = lazy.Pattern(`(?i)\b(files?|file ?(name|path|system)s?|directories|(a|the|given|one) directory)\b`)
	aboutPath  = lazy.Pattern(`(?i)\b(paths?|director(y|ies))\b`)
	aboutWeb   = lazy.Pattern(`(?i)\b(web|internet|online|cloud|remote)\b`)
	aboutHere  = lazy.Pattern(`(?i)\b(workspace|project|codebase|repository|folders?)\b`)
)

// pathArgument returns the argument that says where the tool works. It has no steps if there is none.
func (t *Tool) pathArgument() argument {
	if t.Role == Move {
		return t.parts[Source]
	}
	return t.parts[Path]
}

// speaksOfFiles reports whether the tool's path is named as one, or its name or descriptions are about files.
func (t *Tool) speaksOfFiles() bool {
	o, path := t.offer, t.pathArgument()
	if hasWord(path.fullName(), pathWords+" directory") {
		return true
	}
	about := o.opening() + " " + path.Description
	if aboutWeb().MatchString(strings.ReplaceAll(o.Name, "_", " ") + " " + about) {
		return false
	}
	return hasWord(o.Name, fileWords) || aboutFiles().MatchString(about) || aboutPath().MatchString(path.Description)
}

// fitsBeside takes weaker signs from a subject that is known to read files: the reader's own name for a path,
// a word for the place that it reads in, or a bare verb such as "move". A bare "search" is too often one of the web.
func (t *Tool) fitsBeside(reader *Tool) bool {
	o, path := t.offer, t.pathArgument()
	switch {
	case path.fullName() == reader.NameOf(Path) && !isOneOf(path.fullName(), "name location"):
		return true
	case t.Role == Search || t.Role == Find || t.Role == List || t.Role == Tree:
		return aboutHere().MatchString(o.opening()+" "+path.Description) || isOneOf(o.Name, "list tree")
	}
	return isOneOf(o.Name, "read edit replace insert write move rename")
}

var aboutOtherThings = lazy.Pattern(`(?i)\b(dates?|time(stamp)?|iso.?8601|yyyy|city|address|latitude|coordinates|urls?|` +
	`e-?mail|sender)\b`)

// isNoPath reports whether an argument that is named like a path holds something else, such as a date in "from".
func (a argument) isNoPath() bool {
	switch {
	case hasWord(a.name(), "id ids") || isOneOf(a.Format, "date datetime time email url uuid"):
		return true
	case hasWord(a.name(), "url"):
		return !hasWord(a.name(), "path")
	case hasWord(a.name(), pathWords) || aboutFiles().MatchString(a.Description) || aboutPath().MatchString(a.Description):
		return false
	}
	return aboutOtherThings().MatchString(a.Description)
}
