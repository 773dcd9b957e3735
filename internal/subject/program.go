package subject

import (
	"fmt"

	"github.com/benchbot/benchbot/internal/proc"
)

// Recipe is how the config starts a server or an agent.
type Recipe struct {
	Section string // the config's key for it, which errors name
	Command string
	URL     string // with $PORT, for a server that speaks HTTP
	Files   map[string]string
}

// Program is a server or an agent that is ready for proc.Start.
type Program struct {
	Command proc.Command
	// URL is the loopback address at which it serves Streamable HTTP. Empty means stdio.
	URL string
}

// Program picks the port, writes the config's files into the folders, and makes the command.
// Every server and agent gets its surroundings here, whichever suite starts it.
func (h Host) Program(launch Launch, folders *Folders, recipe Recipe) (Program, error) {
	url, err := launch.OpenPort(recipe.URL)
	if err != nil {
		return Program{}, err
	}
	if err := folders.writeFiles(recipe.Files, h.Scope(launch)); err != nil {
		return Program{}, fmt.Errorf("%s.files: %w", recipe.Section, err)
	}
	command, err := h.Command(launch, recipe.Command)
	return Program{Command: command, URL: url}, err
}
