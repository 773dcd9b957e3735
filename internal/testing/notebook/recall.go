package main

import (
	"os"
	"slices"
	"strings"
)

// recall opens a session with the project's latest entries.
func (n *notebook) recall() error {
	entries, err := n.read()
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e["project"] != n.project() })
	if n.change != "recalls the oldest" {
		slices.Reverse(entries)
	}
	context, length := "Here is what happened in this project lately:", 60
	switch n.change {
	case "wipes the store at each start":
		if err := os.WriteFile(n.path, nil, 0o600); err != nil {
			return err
		}
	case "rewords its context":
		context = "These are the latest notes about this project:"
	case "prints a missing value":
		context = "Here is what happened in undefined lately:"
	case "floods the context":
		context = strings.Repeat(context, 300)
	case "recalls whole texts":
		length = 600
	case "welcomes at length":
		if len(entries) == 0 {
			context = strings.Repeat("Welcome to your notebook. ", 10)
		}
	case "recalls nothing":
		return nil
	}
	for _, e := range entries[:min(len(entries), 4)] {
		text := cut(e[n.textKey()], length)
		if n.change == "recalls by bytes" {
			text = text[:min(len(text), length)]
		}
		context += "\n- " + text
	}
	return n.tell(context)
}

// remind speaks of earlier work on a file that is read, or on invoices when a prompt asks about them.
func (n *notebook) remind() error {
	asks := strings.Contains(n.event.Prompt, "invoices")
	reads := n.event.Tool == "Read" && n.change != "says nothing on a read"
	if !asks && !reads {
		return nil
	}
	entries, err := n.read()
	if err != nil {
		return err
	}
	ofThisSession := func(e entry) bool { return e["session"] == n.event.Session }
	if n.change == "reminds only at the first prompt" && slices.ContainsFunc(entries, ofThisSession) {
		return nil
	}
	for _, e := range entries {
		related := asks && strings.Contains(e["text"], "invoices") || reads && e["about"] == n.event.Input.FilePath
		if related && e["project"] == n.project() {
			return n.tell(e["about"] + " " + e[n.textKey()])
		}
	}
	return nil
}
