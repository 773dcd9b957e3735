package readtool

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/subject"
)

// dirPool lends folders to each pair that is running, and keeps them, since restoring is cheaper than copying.
type dirPool struct {
	scratch   string
	templates map[string]string // by a task's workspace

	mu   sync.Mutex
	made int
	idle []*subject.Folders
}

func (p *dirPool) take() *subject.Folders {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		d := p.idle[last]
		p.idle = p.idle[:last]
		return d
	}
	p.made++
	return subject.NewFolders(filepath.Join(p.scratch, fmt.Sprintf("trial%02d", p.made)))
}

func (p *dirPool) give(d *subject.Folders) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, d)
}

// addTemplate makes a task's workspace ready: a folder under root, or the hostile one for "".
func (p *dirPool) addTemplate(root, name string) error {
	if _, ok := p.templates[name]; ok {
		return nil
	}
	if name == "" {
		p.templates[name] = filepath.Join(p.scratch, "hostile")
		return fixtures.WriteWorkspace(p.templates[name])
	}
	template, err := subject.Template(root, name)
	p.templates[name] = template
	return err
}
