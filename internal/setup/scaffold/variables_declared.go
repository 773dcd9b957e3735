package scaffold

import (
	"encoding/json"
	"path"

	"github.com/benchbot/benchbot/internal/lazy"
)

// exampleFiles are the usual names of a template for .env. That file itself is never read, since it has real keys.
var exampleFiles = []string{".env.example", ".env.sample", ".env.template", ".env.dist", "env.example", "example.env"}

var (
	exampleLine = lazy.Pattern(`(?m)^[ \t]*(?:export )?` + upperName + `[ \t]*=[ \t]*["']?(.*)`)
	// A README shows a client's config, whose first "env" is mostly the least that works.
	clientEnv    = lazy.Pattern(`"env"\s*:\s*\{((?:[^{}]|\$\{[^{}]*\})*)\}`)
	clientMember = lazy.Pattern(`"` + upperName + `"\s*:\s*"([^"]*)`)
)

// findDeclared adds the variables that a project lists for its users, which covers those that the code reads in some
// way of its own. An example's value is looked at only to tell a database, and is never copied.
func (all variables) findDeclared(t tree, project string) {
	examples := clientMember().FindAllStringSubmatch(submatch(clientEnv(), t.read(path.Join(project, "README.md"))), -1)
	for _, name := range exampleFiles {
		examples = append(examples, exampleLine().FindAllStringSubmatch(t.read(path.Join(project, name)), -1)...)
	}
	for _, match := range examples {
		found := all.named(match[1])
		found.database = found.database || databaseAddress().MatchString(match[2])
	}
	all.findInServerJSON(t.read(path.Join(project, "server.json")))
}

var variableName = lazy.Pattern(`^[A-Za-z_]\w*$`)

// findInServerJSON reads the manifest with which an MCP server is published.
func (all variables) findInServerJSON(text string) {
	var manifest struct {
		Packages []struct {
			EnvironmentVariables []struct {
				Name, Default string
				IsRequired    bool
			}
		}
	}
	_ = json.Unmarshal([]byte(text), &manifest) // whatever could be read still helps
	for _, each := range manifest.Packages {
		for _, declared := range each.EnvironmentVariables {
			if !variableName().MatchString(declared.Name) {
				continue
			}
			found := all.named(declared.Name)
			found.required = found.required || declared.IsRequired
			// A client fills in the default of a required one, so the code may have none.
			if declared.Default != "" && !declared.IsRequired {
				found.takeDefault(declared.Default)
			}
		}
	}
}
