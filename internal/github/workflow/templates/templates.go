// Package templates holds the workflows that run benchbot on GitHub.
//
// It is their one source: `bot init` writes them, and tests compare this
// repository's own workflows and the copies in the docs with them.
package templates

import (
	"embed"
	"strings"
	"text/template"
)

// Local is the `uses` of a repository that holds the action itself.
const Local = "./"

//go:embed *.tmpl
var sources embed.FS

// Files returns each workflow's text by its path in a repository. uses is "owner/repo@ref" or Local.
func Files(uses string) map[string]string { return render(uses, "benchbot", "") }

// ForConfig is Files for a further config of a repository. The workflows and their files have name in their names.
func ForConfig(uses, name, configPath string) map[string]string {
	return render(uses, "benchbot-"+name, configPath)
}

func render(uses, name, configPath string) map[string]string {
	// The usual delimiters would collide with the workflows' own expressions.
	all := template.Must(template.New("").Delims("<%", "%>").ParseFS(sources, "*.tmpl"))
	data := map[string]any{"Uses": uses, "Local": uses == Local, "Name": name, "Config": configPath}
	files := map[string]string{}
	for _, suffix := range []string{".yml", "-fork.yml", "-sweep.yml"} {
		var text strings.Builder
		if err := all.ExecuteTemplate(&text, "benchbot"+suffix+".tmpl", data); err != nil {
			panic(err) // the templates are fixed at build time
		}
		files[".github/workflows/"+name+suffix] = text.String()
	}
	return files
}
