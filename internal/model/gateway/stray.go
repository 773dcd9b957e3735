package gateway

import (
	"fmt"
	"net/http"
	"strings"
)

// Stray is a request that the gateway turned away. It explains an agent that made no other.
type Stray struct {
	Method, Path string
	// WrongKey says that the path is served, but the request had no trial's key.
	WrongKey bool
}

func (s *Stray) String() string { return fmt.Sprintf("%s %.200s", s.Method, s.Path) }

// OnlyLooks reports whether the request may be one of those by which agents look around before they start.
func (s *Stray) OnlyLooks() bool {
	return s.Method == http.MethodGet || s.Method == http.MethodHead || s.Path == "/api/show" // Ollama's, about a model
}

// noteStray tells the trial whose key the request holds anywhere. With no key to go by, it tells every trial.
func (g *Gateway) noteStray(r *http.Request, wrongKey bool) {
	stray := &Stray{Method: r.Method, Path: r.URL.Path, WrongKey: wrongKey}
	if r.Header.Get("Upgrade") != "" {
		stray.Method = "a WebSocket at"
	}
	sent := fmt.Sprint(r.Header, r.URL.RawQuery)
	var sessions []*Session
	for key, session := range g.sessions.Range {
		if strings.Contains(sent, key.(string)) {
			sessions = []*Session{session.(*Session)}
			break
		}
		sessions = append(sessions, session.(*Session))
	}
	for _, s := range sessions {
		s.mu.Lock()
		if s.stray == nil || !stray.OnlyLooks() {
			s.stray = &Stray{Method: stray.Method, Path: s.secrets.Hide(stray.Path), WrongKey: wrongKey}
		}
		s.mu.Unlock()
	}
}
