package standin

import (
	"net"
	"os"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// nameServer is also where resolvers ask on a machine that has no resolv.conf to replace.
const nameServer = "127.0.0.1"

// resolverFiles gives the texts that replace the machine's files in /etc, so that every look-up comes to us.
var resolverFiles = sync.OnceValue(func() map[string]string {
	hostname, _ := os.Hostname()                     // without one, only localhost is local
	services, _ := os.ReadFile("/etc/nsswitch.conf") // without one, there is nothing to replace
	return map[string]string{
		"resolv.conf":   "nameserver " + nameServer + "\n",
		"hosts":         "127.0.0.1 localhost " + hostname + "\n",
		"nsswitch.conf": withHostsFromDNS(string(services)),
	}
})

// withHostsFromDNS changes how an nsswitch.conf finds hosts, and keeps how it finds users and all else.
func withHostsFromDNS(services string) string {
	var changed strings.Builder
	changed.WriteString("hosts: files dns\n")
	for line := range strings.Lines(services) {
		database, _, _ := strings.Cut(line, ":")
		if strings.TrimSpace(database) != "hosts" {
			changed.WriteString(line)
		}
	}
	return changed.String()
}

// serveNames answers DNS queries until the connection is closed.
func serveNames(conn net.PacketConn) {
	query := make([]byte, 1500)
	for {
		size, client, err := conn.ReadFrom(query)
		if err != nil {
			return
		}
		if reply, err := resolve(query[:size]); err == nil {
			_, _ = conn.WriteTo(reply, client) // a client that misses it asks again
		}
	}
}

// resolve gives every name our address, and no record of any other type.
func resolve(query []byte) ([]byte, error) {
	var parser dnsmessage.Parser
	header, err := parser.Start(query)
	if err != nil {
		return nil, err
	}
	question, err := parser.Question()
	if err != nil {
		return nil, err
	}
	reply := dnsmessage.Message{
		Header: dnsmessage.Header{
			ID: header.ID, Response: true, Authoritative: true, RecursionDesired: header.RecursionDesired, RecursionAvailable: true,
		},
		Questions: []dnsmessage.Question{question},
	}
	if question.Type == dnsmessage.TypeA {
		reply.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 3600},
			Body:   &dnsmessage.AResource{A: addressOf(question.Name.String())},
		}}
	}
	return reply.Pack()
}

// addressOf keeps localhost the subject's own, for a resolver that does not read /etc/hosts.
func addressOf(name string) [4]byte {
	if strings.EqualFold(name, "localhost.") {
		return [4]byte{127, 0, 0, 1}
	}
	return address.As4()
}
