// Package contain runs a program so that it can change nothing but its own folders.
//
// The program gets Linux namespaces of its own, which needs no root. Their first process is a second run of this
// executable, the supervisor. It arranges the mounts, starts the program without privileges, and makes its
// connections for it. Pipes and deadlines are left to package proc, and the program's variables to package subject.
package contain

import "net/netip"

// Box says what a contained program may touch. It reads what its user can read, and everything else is closed to it.
// The folders must exist, and serve one program at a time. None may lie below a writable one, where the program
// could put a link in its place for the next start.
type Box struct {
	// Writable are the folders that it changes in place.
	Writable []string
	// Tmp takes what it writes to /tmp, where the machine's own files still show. With no Tmp, or no overlay file
	// system, /tmp is read-only.
	Tmp string
	// Readable are folders that stay visible and read-only even below /dev/shm or a hidden folder.
	Readable []string
	// Layers maps a folder to a scratch folder. The program can write to the first, but its changes land in the
	// second, where its next start finds them. With no overlay file system the folder is read-only.
	Layers map[string]string
	// Hidden are files and folders that appear empty, but for the box's own folders below them. They need not exist.
	Hidden []string
	// Ports are the TCP ports on the machine's 127.0.0.1 that it can reach, at the same address.
	Ports []int
	// Replaced maps a file to another that is shown in its place, read-only. If the first is a link, even a dangling
	// one, the link itself is covered. If it does not exist, it stays absent.
	Replaced map[string]string
	// Address, if set, is one more IPv4 address of the box's loopback interface. It leads nowhere outside the box.
	// Such a box also lets the program listen on ports below 1024.
	Address netip.Addr
	// Serve, if set, is called at each start, when the box is ready and its program is yet to run, so that it can
	// listen in the box. What it returns is called when the box has ended.
	Serve func(*Running) (stop func(), err error) `json:"-"`
}
