package scaffold

import (
	_ "embed"
	"maps"
	"strconv"
	"strings"
	"text/template"

	"github.com/benchbot/benchbot/internal/lazy"
)

//go:embed benchbot.yml.tmpl
var configSource string

// render writes the guess as a config, with the likeliest next edits in comments.
func (g guess) render(action Action) string {
	data := map[string]any{"Schema": action.schemaURL(), "Build": strings.Join(g.build, " && "), "Unknown": g.foundNothing()}
	if g.foundNothing() {
		g.server = &server{command: inRev("path/to/your-server"), readsFiles: true}
	}
	if g.server != nil {
		data["Server"] = g.server.section()
	}
	if g.hook != nil {
		data["Hooks"], data["Hook"] = g.hook.path, g.hook
	}
	configTemplate := template.Must(template.New("config").Funcs(template.FuncMap{"yaml": yamlText}).Parse(configSource))
	var text strings.Builder
	if err := configTemplate.Execute(&text, data); err != nil {
		panic(err) // the template is fixed at build time
	}
	return text.String()
}

// serverSection is what the config says of a server.
type serverSection struct {
	MCP, URL, Project, OpenAPI    string
	Env                           map[string]string
	ReadsFiles, FixedPort, MadeUp bool
}

func (s *server) section() serverSection {
	section := serverSection{MCP: s.command, Project: s.project, Env: map[string]string{},
		ReadsFiles: s.readsFiles, FixedPort: s.http.hasFixedPort(), OpenAPI: s.openAPI, MadeUp: len(s.madeUp) > 0}
	maps.Copy(section.Env, s.madeUp)
	maps.Copy(section.Env, s.env)
	if s.http != nil {
		section.URL = "http://127.0.0.1:$PORT" + s.http.route
		if s.http.portFlag != "" {
			section.MCP += " " + s.http.portFlag + ` "$PORT"`
		}
		if s.http.portVariable != "" && s.http.portVariable != "PORT" { // PORT is always set
			section.Env[s.http.portVariable] = "$PORT"
		}
	}
	// Any other server is likely to refuse an argument that it does not know.
	if s.readsFiles {
		section.MCP += ` "$WORKSPACE"`
	}
	return section
}

var plainYAML = lazy.Pattern(`^[\w$(.][\w $&()"'./@*=-]*$`)

// yamlText quotes no more than it must, since people will edit the line.
func yamlText(text string) string {
	switch {
	case plainYAML().MatchString(text):
		return text
	case strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
