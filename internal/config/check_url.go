package config

import (
	"net/url"
	"slices"
	"strings"
)

const urlExample = "such as http://127.0.0.1:$PORT/mcp"

// checkServerURL wants an address on this machine, at the port that benchbot picks.
// Anything else would be one server for both sides, and not one that the run has started.
func (c *checker) checkServerURL(at, address string, subject *ReadtoolSubject) {
	const samplePort = "54321"
	filled := strings.NewReplacer("$PORT", samplePort, "${PORT}", samplePort).Replace(address)
	parsed, err := url.Parse(filled)
	switch {
	case subject.Agent != "":
		c.failKey(at, "applies only to mcp; an agent has no address")
	case strings.Contains(address, "@"):
		c.fail(at, "must hold no user name or password")
	case err != nil || parsed.Scheme != "http" || strings.Contains(filled, "$"):
		c.fail(at, "is %s; it must be an http address with no variable but $PORT, %s", quote(address), urlExample)
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, parsed.Hostname()):
		c.fail(at, "is %s; mcp starts the server on this machine, so the host must be 127.0.0.1, localhost or [::1]",
			quote(address))
	case parsed.Port() != samplePort || filled == address:
		c.fail(at, "is %s; several servers run at once, so its port must be $PORT, %s", quote(address), urlExample)
	}
}
