package scaffold

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"text/template"
)

//go:embed benchbot.yml.tmpl
var configSource string

var configTemplate = template.Must(template.New("config").Funcs(template.FuncMap{"yaml": yamlText}).Parse(configSource))

// render writes the guess as a config, with the likeliest next edits in comments.
func (g guess) render(action Action) string {
	data := map[string]any{"Schema": action.schemaURL(), "Build": strings.Join(g.build, " && "), "Unknown": g.foundNothing()}
	if g.foundNothing() {
		g.server = &server{command: inRev("path/to/your-server")}
	}
	if g.server != nil {
		data["MCP"], data["Env"] = g.server.command+` "$WORKSPACE"`, g.server.env
	}
	if g.hook != nil {
		data["Hooks"], data["StoreVariable"] = g.hook.path, g.hook.storeVariable
	}
	var text strings.Builder
	if err := configTemplate.Execute(&text, data); err != nil {
		panic(err) // the template is fixed at build time
	}
	return text.String()
}

var plainYAML = regexp.MustCompile(`^[\w$(.][\w $&()"'./@*=-]*$`)

// yamlText quotes no more than it must, since people will edit the line.
func yamlText(text string) string {
	switch {
	case plainYAML.MatchString(text):
		return text
	case strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
