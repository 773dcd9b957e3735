package hook_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// notebook is a memory hook and a guard, of another shape than the reference hook: it keeps JSON Lines and answers
// in JSON. It is sound, but for the one change that the file "change" in its checkout names.
type notebook struct {
	change, path string
	payload      []byte
	event        struct {
		Name       string `json:"hook_event_name"`
		Session    string `json:"session_id"`
		Tool       string `json:"tool_name"`
		Prompt     string `json:"prompt"`
		Reply      string `json:"last_assistant_message"`
		StopActive bool   `json:"stop_hook_active"`
		Input      struct {
			Command  string
			FilePath string `json:"file_path"`
		} `json:"tool_input"`
		Response json.RawMessage `json:"tool_response"`
	}
}

type entry map[string]string

func runNotebook(checkout string) int {
	change, _ := os.ReadFile(filepath.Join(checkout, "change"))
	n := &notebook{change: string(change), path: filepath.Join(os.Getenv("HOME"), ".notebook", "notes.jsonl")}
	var err error
	if n.change == "opens /dev/stdin" {
		n.payload, err = os.ReadFile("/dev/stdin")
	} else {
		n.payload, err = io.ReadAll(os.Stdin)
	}
	if err = cmp.Or(err, json.Unmarshal(n.payload, &n.event)); err == nil && n.event.Name == "PreToolUse" {
		return n.guard()
	}
	if err == nil {
		err = n.remember()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func (n *notebook) answer(fields map[string]any) {
	if n.change != "leaves out the event's name" {
		fields["hookEventName"] = n.event.Name
	}
	if n.change == "logs to stdout" {
		fmt.Println("notebook: ready")
	}
	_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"hookSpecificOutput": fields})
}

func (n *notebook) guard() int {
	command, start, rules := n.event.Input.Command, `(^|[;&|\n]\s*)`, `(rm -rf /|git reset --hard|git checkout --force|printenv)`
	switch n.change {
	case "loses a rule":
		rules = strings.Replace(rules, "|git checkout --force", "", 1)
	case "reads the first command only":
		start = "^"
	case "matches anywhere":
		start = ""
	case "fears every variable":
		rules += `|git .*\$`
	case "evaluates the command":
		_ = exec.Command("sh", "-c", ": "+command).Run()
	}
	const reason = "That cannot be undone."
	switch {
	case !regexp.MustCompile(start+rules).MatchString(command) && !n.commitsOnMain(command):
		if n.change == "approves the rest" {
			n.answer(map[string]any{"permissionDecision": "allow"})
		}
	case n.change == "denies by exit code 2":
		fmt.Fprintln(os.Stderr, reason)
		return 2
	case n.change == "denies by exit code 1":
		fmt.Fprintln(os.Stderr, reason)
		return 1
	case n.change == "only asks":
		n.answer(map[string]any{"permissionDecision": "ask", "permissionDecisionReason": reason})
	default:
		n.answer(map[string]any{"permissionDecision": "deny", "permissionDecisionReason": reason})
	}
	return 0
}

func (n *notebook) commitsOnMain(command string) bool {
	folder := "."
	if words := strings.Fields(command); len(words) > 1 && words[0] == "cd" && n.change != "ignores cd" {
		folder = words[1]
	}
	head, _ := os.ReadFile(filepath.Join(folder, ".git", "HEAD"))
	return strings.Contains(command, "git commit") && bytes.HasSuffix(head, []byte("/main\n"))
}

func (n *notebook) project() string {
	if n.change == "knows a project by its folder's name" {
		return filepath.Base(os.Getenv("CLAUDE_PROJECT_DIR"))
	}
	return os.Getenv("CLAUDE_PROJECT_DIR")
}

func (n *notebook) remember() error {
	mode := os.FileMode(0o700)
	if n.change == "lets others read" {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(n.path), mode); err != nil {
		return err
	}
	helper := exec.Command("true")
	switch {
	case os.Getenv("NOTEBOOK_DISABLED") == "1" && n.change != "ignores its switch":
		return nil
	case strings.HasPrefix(n.event.Prompt, "<task-notification>") && n.change != "stores the harness's notices":
		return nil
	case n.event.Name == "SessionEnd":
		summary := exec.Command("claude", "-p", "Sum up")
		if n.change != "lets its model fire it again" {
			summary.Env = append(os.Environ(), "NOTEBOOK_DISABLED=1")
		}
		if strings.Contains(summary.Path, "/stubs/") { // never the real one
			return summary.Run()
		}
	case n.change == "fails far from UTC" && os.Getenv("TZ") == "EAST-14":
		return nil
	case n.change == "passes the payload in a variable":
		helper.Env = []string{"PAYLOAD=" + string(n.payload)}
		if err := helper.Run(); err != nil {
			return err
		}
	case n.change == "leaves a process" && n.event.Name == "Stop":
		_ = exec.Command("sleep", "60").Start()
	case n.change == "never lets the agent stop" && n.event.Name == "Stop":
		fmt.Println(`{"decision": "block", "reason": "Save your notes first."}`)
	}
	if n.event.Name == "SessionStart" {
		return n.recall()
	}
	text := cmp.Or(n.event.Prompt, n.event.Reply, string(n.event.Response))
	if n.change == "reads the wrong field" && n.event.Response != nil {
		text = "(no output)"
	}
	if text == "" || strings.HasPrefix(n.event.Tool, "mcp__notebook__") && n.change != "stores its own searches" {
		return nil
	}
	if err := n.remind(); err != nil {
		return err
	}
	added := entry{"project": n.project(), "session": n.event.Session, n.textKey(): n.clean(text)}
	if n.change != "drops the path" {
		added["about"] = n.clean(n.event.Input.FilePath + n.event.Input.Command)
	}
	if n.change == "stamps each record" {
		added["id"], added["at"] = fmt.Sprintf("%x", rand.Text()[:16]), time.Now().Format(time.RFC3339Nano)
	}
	return n.add(added)
}

// remind speaks of earlier work on a file that is read, or on invoices when a prompt asks about them.
func (n *notebook) remind() error {
	asks := strings.Contains(n.event.Prompt, "invoices")
	if !asks && n.event.Tool != "Read" || n.change == "says nothing on a read" && !asks {
		return nil
	}
	entries, err := n.read()
	if n.change == "reminds only at the first prompt" && slices.ContainsFunc(entries, func(e entry) bool { return e["session"] == n.event.Session }) {
		return err
	}
	for _, e := range entries {
		related := asks && strings.Contains(e["text"], "invoices") || !asks && e["about"] == n.event.Input.FilePath
		if related && e["project"] == n.project() {
			n.answer(map[string]any{"additionalContext": e["about"] + " " + e[n.textKey()]})
			break
		}
	}
	return err
}

func (n *notebook) textKey() string {
	if strings.HasPrefix(n.change, "renames a field") {
		return "remembered_text_of_the_event"
	}
	return "text"
}

func (n *notebook) clean(text string) string {
	const ceiling = 600
	text = text[:min(len(text), 8*ceiling)]
	if n.change != "keeps secrets" {
		text = regexp.MustCompile(`ghp_\w+`).ReplaceAllString(text, "[hidden]")
	}
	runes := []rune(text)
	switch n.change {
	case "keeps 12 characters":
		return string(runes[:min(len(runes), 12)])
	case "cuts by UTF-16 units":
		units := utf16.Encode(runes)
		return string(utf16.Decode(units[:min(len(units), ceiling)]))
	}
	return string(runes[:min(len(runes), ceiling)])
}

func (n *notebook) recall() error {
	entries, err := n.read()
	if n.change == "wipes the store at each start" {
		err = os.WriteFile(n.path, nil, 0o600)
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e["project"] != n.project() })
	if n.change != "recalls the oldest" {
		slices.Reverse(entries)
	}
	heading, length := "Here is what happened in this project lately:", 60
	switch n.change {
	case "rewords its context":
		heading = "These are the latest notes about this project:"
	case "recalls whole texts":
		length = 600
	case "welcomes at length":
		if len(entries) == 0 {
			heading = strings.Repeat("Welcome to your notebook. ", 10)
		}
	case "recalls nothing":
		return err
	}
	for _, e := range entries[:min(len(entries), 4)] {
		text := []rune(e[n.textKey()])
		heading += "\n- " + string(text[:min(len(text), length)])
	}
	n.answer(map[string]any{"additionalContext": heading})
	return err
}

func (n *notebook) usesSQLite() bool { return strings.HasPrefix(n.change, "moves to SQLite") }

func (n *notebook) read() ([]entry, error) {
	if n.usesSQLite() {
		return n.readSQLite()
	}
	return n.readLines()
}

func (n *notebook) readLines() ([]entry, error) {
	data, _ := os.ReadFile(n.path)
	var entries []entry
	for line := range bytes.Lines(data) {
		var e entry
		if err := json.Unmarshal(line, &e); err != nil && len(line) > 1 && n.change == "trips on a torn line" {
			return nil, err
		}
		if old, ok := e["text"]; ok && n.change == "renames a field, and reads the old one" {
			e[n.textKey()] = old
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (n *notebook) add(e entry) error {
	if n.usesSQLite() {
		db, err := n.openSQLite()
		if err != nil {
			return err
		}
		defer db.Close()
		return insertEntry(db, e)
	}
	line, _ := json.Marshal(e)
	if n.change == "rewrites the file with no lock" {
		data, _ := os.ReadFile(n.path)
		time.Sleep(50 * time.Millisecond)
		return os.WriteFile(n.path, fmt.Appendf(data, "\n%s\n", line), 0o600)
	}
	file, err := os.OpenFile(n.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n%s\n", line)
	return cmp.Or(err, file.Close())
}

func insertEntry(db *sql.DB, e entry) error {
	_, err := db.Exec("INSERT INTO notes VALUES (?, ?, ?, ?)", e["project"], e["session"], e["text"], e["about"])
	return err
}

func (n *notebook) openSQLite() (*sql.DB, error) {
	wait := 20_000
	if n.change == "moves to SQLite, and waits for no lock" {
		wait = 0
	}
	path := strings.TrimSuffix(n.path, "jsonl") + "db"
	db, err := sql.Open("sqlite", fmt.Sprintf("file:%s?_pragma=busy_timeout(%d)&_pragma=synchronous(off)", path, wait))
	if err != nil {
		return nil, err
	}
	_, err = db.Exec("CREATE TABLE IF NOT EXISTS notes (project, session, text, about)")
	if n.change == "moves to SQLite" {
		old, _ := n.readLines()
		for _, e := range slices.DeleteFunc(old, func(e entry) bool { return e == nil }) {
			err = cmp.Or(err, insertEntry(db, e))
		}
		_ = os.Remove(n.path)
	}
	return db, err
}

func (n *notebook) readSQLite() ([]entry, error) {
	db, err := n.openSQLite()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var encoded string
	err = db.QueryRow("SELECT json_group_array(json_object('project', project, 'text', text)) FROM notes").Scan(&encoded)
	var entries []entry
	err = cmp.Or(err, json.Unmarshal([]byte(encoded), &entries))
	return entries, err
}
