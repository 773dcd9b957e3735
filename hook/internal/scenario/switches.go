package scenario

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/hook/internal/checks"
	"github.com/benchbot/benchbot/hook/internal/harness"
	"github.com/benchbot/benchbot/internal/lists"
)

// obeyOffSwitches sets, one at a time, the variables of base's source whose names say that they turn something off.
// One that silenced base and does not silence head has lost its effect. None is ever set so as to turn something on.
func obeyOffSwitches(p *player) {
	switches := offSwitches(p.Older.Hook)
	if len(switches) == 0 {
		p.Skip("its source reads no variable that is named like a switch")
		return
	}
	earlier := p.conversation()
	p.send(earlier.whole()...)
	for _, setting := range switches {
		p.session.Stop() // a daemon would not see the variable
		p.session.Env = []string{setting}
		c := p.conversation()
		for _, event := range c.whole() {
			said := p.send(event).Answer.Context
			p.note(checks.SettingObeyed, said == "", "with %s, it adds to the context on %s", setting, event.Name())
		}
		counts := p.count(c.markers()...)
		for _, each := range c.texts("the") {
			p.note(checks.SettingObeyed, counts[each.marker] == 0, "with %s, %s is stored", setting, each.name)
		}
	}
}

var (
	variableRead = regexp.MustCompile(`(?:(?i:env(?:iron)?)(?:\.get|::var)?(?:\.|[(\[]["'])|\$\{?)([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)`)
	offWhenSet   = regexp.MustCompile(`(^|_)(DISABLED?|SKIP|OFF|NO|PAUSED?|QUIET|SILENT|INCOGNITO|READ_?ONLY|INTERNAL|CHILD|NESTED)(_|$)`)
	offWhenZero  = regexp.MustCompile(`(^|_)(ENABLED?|AUTO\w*|CAPTURE|INJECT|RECALL)(_|$)`)
	// protective names what must stay on whatever the test.
	protective = regexp.MustCompile(`SANDBOX|NETWORK|TELEMETRY|UPDATE|VERIFY|TLS|PROXY`)
)

// offSwitches lists settings such as MEMORY_DISABLED=1.
func offSwitches(hook *harness.Hook) []string {
	const most = 8
	var settings []string
	eachSourceFile(hook.Checkout.Dir, func(source []byte) {
		for _, match := range variableRead.FindAllSubmatch(source, -1) {
			switch name := string(match[1]); {
			case protective.MatchString(name) || hook.Config.Env[name] != "":
			case offWhenSet.MatchString(name):
				settings = append(settings, name+"=1", name+"=true")
			case offWhenZero.MatchString(name):
				settings = append(settings, name+"=0", name+"=false")
			}
		}
	})
	settings = lists.Unique(settings)
	return settings[:min(len(settings), most)]
}

// eachSourceFile reads the scripts and sources of a checkout, up to a few megabytes, but not its tests or dependencies.
func eachSourceFile(root string, visit func(source []byte)) {
	left := int64(4 << 20)
	kinds := []string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".go", ".rs", ".rb"}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		if err != nil {
			return nil
		}
		name := entry.Name()
		foreign := slices.Contains([]string{".git", "node_modules", "vendor", ".venv", "target"}, name) || strings.Contains(name, "test")
		if foreign && entry.IsDir() && path != root {
			return filepath.SkipDir
		}
		info, err := entry.Info()
		if err != nil || foreign || !info.Mode().IsRegular() || info.Size() > left || !slices.Contains(kinds, filepath.Ext(name)) {
			return nil
		}
		source, _ := os.ReadFile(path)
		left -= info.Size()
		visit(source)
		return nil
	})
}
