package fakegithub

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
)

const lfsPrefix = "/" + Repository + ".git/info/lfs/objects/"

// StoreLFS keeps a file's content on the server, and returns the pointer to commit in its place.
func (s *Server) StoreLFS(content string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	s.lfs[id] = content
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", id, len(content))
}

// serveLFS answers batch requests and downloads, for a private repository. Requests lists them as "LFS".
func (s *Server) serveLFS(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, "LFS "+r.URL.Path)
	if content, ok := s.lfs[path.Base(r.URL.Path)]; ok {
		_, _ = io.WriteString(w, content) // the address stands for a signed one
		return
	}
	if len(r.Header.Values("Authorization")) > 1 {
		refuse(w, http.StatusBadRequest, "Duplicate header")
		return
	}
	if _, token, _ := r.BasicAuth(); !knownToken(token) {
		refuse(w, http.StatusUnauthorized, "Bad credentials")
		return
	}
	var batch struct{ Objects []Object }
	if err := json.NewDecoder(r.Body).Decode(&batch); err != nil {
		s.unexpected(w, r)
		return
	}
	for _, object := range batch.Objects {
		object["actions"] = Object{"download": Object{"href": fmt.Sprint(s.URL, lfsPrefix, object["oid"])}}
	}
	answer(w, http.StatusOK, Object{"objects": batch.Objects})
}
