// Package standin stands in for the web inside a containment box.
//
// Every host name leads to it, over HTTP and HTTPS, with no change to the subject. It never forwards anything.
// It decodes each request so that order and layout do not matter. Choosing replies and comparing requests are left
// to its caller, and keeping the subject off the real network to package contain.
package standin

import (
	"fmt"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
)

// URL is the value of $UPSTREAM. Where there is no stand-in, it leads to nothing.
const URL = "https://" + upstreamHost

const upstreamHost = "api.upstream.example"

// address is where every name leads, inside a box. Some subjects refuse a host that is local or private, so it is from
// the block of the retired 6to4 relays, which is neither and belongs to nobody.
var address = netip.AddrFrom4([4]byte{192, 88, 99, 80})

// Reply is what a request is answered with.
type Reply struct {
	Status int               // 0 is 200
	Header map[string]string // Content-Type defaults to application/json where there is a body
	Body   []byte
	// HangUp breaks the connection in place of an answer.
	HangUp bool
}

// Server is a stand-in. It holds nothing that needs closing: its listeners and connections end with each box.
type Server struct {
	answer     func(Request) Reply
	authority  *authority
	folder     string // holds the files that the subject reads
	readLimit  time.Duration
	handshakes handshakes
}

// New makes a stand-in. answer may be called from several goroutines. dir is an existing folder for the files that the
// subject must read. It may be hidden from the subject and shared by stand-ins, but the subject must not write to it.
func New(dir string, answer func(Request) Reply) (*Server, error) {
	authority, err := sharedAuthority()
	if err != nil {
		return nil, fmt.Errorf("make the stand-in's certificate authority: %w", err)
	}
	folder, err := filepath.Abs(filepath.Join(dir, "standin"))
	if err != nil {
		return nil, err
	}
	files := maps.Clone(resolverFiles())
	files[bundleName] = authority.bundle
	if err := writeFiles(folder, files); err != nil {
		return nil, fmt.Errorf("write the stand-in's files: %w", err)
	}
	return &Server{answer: answer, authority: authority, folder: folder, readLimit: ReadLimit}, nil
}

// Surround has a contained command reach the stand-in at each of its starts, from before its first instruction.
// It changes command.Box (a copy) and command.Env. A command with no box gets an empty one, and never the real web.
func (s *Server) Surround(command *proc.Command) {
	var box contain.Box
	if command.Box != nil {
		box = *command.Box
	}
	bundle := filepath.Join(s.folder, bundleName)
	replaced := map[string]string{}
	maps.Copy(replaced, box.Replaced)
	for name := range resolverFiles() {
		replaced[filepath.Join("/etc", name)] = filepath.Join(s.folder, name)
	}
	for _, file := range bundlesIn(box) {
		replaced[file] = bundle
	}
	box.Readable = append(slices.Clone(box.Readable), s.folder)
	box.Replaced, box.Address, box.Serve = replaced, address, s.serve
	command.Box, command.Env = &box, trusting(command.Env, bundle)
}

// Distrusted names the hosts for which a client broke off the TLS handshake and never completed one.
// Such a client refuses our certificate or pins its own.
func (s *Server) Distrusted() []string { return s.handshakes.distrusted() }
