package actions

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/benchbot/benchbot/internal/secrets"
)

// A longer line is cut, so that a subject cannot fill our memory.
const maxLineBytes = 64 << 10

// Log is the step's log. Text written to it cannot be a workflow command; only its own methods issue those.
//
// It rewrites the text. The runner's stop-commands would need every writer to
// stay inside a pair of lines, and a crash would leave commands off for good.
type Log struct {
	mu      sync.Mutex
	out     io.Writer
	line    []byte
	secrets secrets.Set
}

// NewLog returns a log that writes whole lines to out.
func NewLog(out io.Writer) *Log { return &Log{out: out} }

// Mask sets the secrets to hide in all later lines. The runner's add-mask would have us print them.
func (l *Log) Mask(hidden secrets.Set) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secrets = hidden
}

// Write takes untrusted text. It holds back an unfinished line, whose rest may complete a command.
func (l *Log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for piece := range bytes.Lines(text) {
		l.line = append(l.line, piece[:min(len(piece), maxLineBytes-len(l.line))]...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			l.flush()
		}
	}
	return len(text), nil
}

// Printf writes one line.
func (l *Log) Printf(format string, args ...any) {
	fmt.Fprintln(l, fmt.Sprintf(format, args...))
}

// Flush ends an unfinished line.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush()
}

func (l *Log) flush() {
	if len(l.line) > 0 {
		fmt.Fprintln(l.out, l.defuse(strings.TrimRight(string(l.line), "\r\n")))
		l.line = l.line[:0]
	}
}

// Group folds the lines that are written until end is called.
func (l *Log) Group(title string) (end func()) {
	l.command("group", title)
	return func() { l.command("endgroup", "") }
}

// Warning annotates the job with a warning.
func (l *Log) Warning(message string) { l.command("warning", message) }

// Error annotates the job with an error.
func (l *Log) Error(message string) { l.command("error", message) }

var dataEscaper = strings.NewReplacer("%", "%25", "\n", "%0A")

func (l *Log) command(name, data string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush()
	fmt.Fprintf(l.out, "::%s::%s\n", name, dataEscaper.Replace(l.defuse(data)))
}

// The runner ends a line at a lone carriage return too.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (l *Log) defuse(text string) string {
	text = l.secrets.Redact(strings.Map(dropInvisible, lineEnds.Replace(text)))
	// The old syntax is obeyed anywhere in a line, and the new one after any indent.
	lines := strings.Split(strings.ReplaceAll(text, "##[", "## ["), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimLeftFunc(line, isNotASCIIMark), "::") {
			lines[i] = strings.ReplaceAll(line, "::", ": :")
		}
	}
	return strings.Join(lines, "\n")
}

// dropInvisible removes what a culture-aware search in the runner would look through.
func dropInvisible(r rune) rune {
	if r != '\n' && r != '\t' &&
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}

func isNotASCIIMark(r rune) bool { return r <= ' ' || r > '~' }
