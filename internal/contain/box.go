// Package contain runs a program so that it can change nothing but its own folders.
//
// The program gets Linux namespaces of its own, which needs no root. Their first process is a second run of this
// executable, the supervisor. It arranges the mounts, starts the program without privileges, and makes its
// connections for it. Pipes and deadlines are left to package proc, and the program's variables to package subject.
package contain

import (
	"errors"
	"fmt"
	"path/filepath"
)

// Box says what a contained program may touch. It reads what its user can read, and everything else is closed to it.
// The folders must exist, and serve one program at a time.
type Box struct {
	// Writable are the folders that it changes in place.
	Writable []string
	// Tmp takes what it writes to /tmp, where the machine's own files still show. With no Tmp, or no overlay file
	// system, /tmp is read-only.
	Tmp string
	// Readable are folders that stay visible and read-only even below /tmp or /dev/shm.
	Readable []string
	// Layers maps a folder to a scratch folder. The program can write to the first, but its changes land in the
	// second, where its next start finds them. With no overlay file system the folder is read-only.
	Layers map[string]string
	// Hidden are files and folders that appear empty. They need not exist.
	Hidden []string
	// Ports are the TCP ports on the machine's 127.0.0.1 that it can reach, at the same address.
	Ports []int
}

// resolved returns the box with absolute paths that hold no symlink, since mounts are ordered by their paths.
func (b Box) resolved() (Box, error) {
	var failures []error
	resolve := func(path string) string {
		target, err := realPath(path)
		failures = append(failures, err)
		return target
	}
	box := Box{Ports: b.Ports, Layers: map[string]string{}}
	for _, folder := range b.Writable {
		box.Writable = append(box.Writable, resolve(folder))
	}
	for _, folder := range b.Readable {
		box.Readable = append(box.Readable, resolve(folder))
	}
	for folder, scratch := range b.Layers {
		box.Layers[resolve(folder)] = resolve(scratch)
	}
	if b.Tmp != "" {
		box.Tmp = resolve(b.Tmp)
	}
	for _, path := range b.Hidden {
		if target, err := realPath(path); err == nil {
			box.Hidden = append(box.Hidden, target)
		}
	}
	return box, errors.Join(failures...)
}

func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q is not an absolute path", path)
	}
	return filepath.EvalSymlinks(path)
}
