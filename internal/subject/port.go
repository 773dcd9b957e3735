package subject

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
)

// recentPorts keeps two servers that start at once from being given one port.
var recentPorts struct {
	sync.Mutex
	ring [256]int
	next int
}

// freePort returns a port of this machine on which nothing listens.
func freePort() (string, error) {
	recentPorts.Lock()
	defer recentPorts.Unlock()
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("find a free port: %w", err)
		}
		port := listener.Addr().(*net.TCPAddr).Port
		if err := listener.Close(); err != nil {
			return "", err
		}
		if !slices.Contains(recentPorts.ring[:], port) {
			recentPorts.ring[recentPorts.next] = port
			recentPorts.next = (recentPorts.next + 1) % len(recentPorts.ring)
			return strconv.Itoa(port), nil
		}
	}
}

// OpenPort picks the port of a server that has a url, and returns the url with it. The launch gets
// $PORT, in its environment too, where most servers look for it. With no url it does nothing.
func (l *Launch) OpenPort(url string) (string, error) {
	if url == "" {
		return "", nil
	}
	port, err := freePort()
	if err != nil {
		return "", err
	}
	l.Vars["PORT"] = port
	env := map[string]string{}
	maps.Copy(env, l.Env)
	env["PORT"] = port
	l.Env = env
	return Vars{"PORT": port}.Expand(url), nil
}
