//go:build e2e

package standin_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const nodeClient = `
const https = require("https"), http2 = require("http2"), dns = require("dns/promises");
const text = async (stream) => (await stream.toArray()).join("");
const get = (url, options = {}) => new Promise((done) => https.get(url, options, (r) => done(text(r))).on("error", () => done("refused")));
(async () => {
  const form = new FormData();
  form.append("file", new Blob(["hello"], {type: "text/plain"}), "a.txt");
  console.log(await (await fetch("https://shop.example/a", {method: "POST", body: form})).text());
  console.log(await (await fetch("http://shop.example/b")).text());
  console.log(await get("https://shop.example/c"));
  const session = http2.connect("https://shop.example");
  console.log(await text(session.request({":path": "/d"})));
  session.close();
  console.log(String(await dns.resolve4("shop.example")));
  console.log(await get("https://bank.example/", {ca: require("tls").rootCertificates[0]}));
})();`

func TestLongNodeReachesTheStandIn(t *testing.T) {
	r := newRig(t)
	r.expect(r.command(r.realProgram("node", "-p", "process.execPath"), "-e", nodeClient), strings.Join([]string{
		`POST shop.example/a {"file":{"content":"hello","filename":"a.txt","type":"text/plain"}}`,
		"GET shop.example/b", "GET shop.example/c", "GET shop.example/d", "192.88.99.80", "refused",
	}, "\n"))
	if got := r.server.Distrusted(); !slices.Equal(got, []string{"bank.example"}) {
		t.Errorf("it takes %v for distrusted", got)
	}
}

const pythonClient = `
import ipaddress, socket, ssl
from urllib.request import urlopen
strict = ssl.create_default_context()
strict.verify_flags |= ssl.VERIFY_X509_STRICT  # the default from 3.13
print(urlopen("https://shop.example/a", b"b=2&a=1", context=strict).read().decode())
print(urlopen("http://shop.example/b").read().decode())
print(all(ipaddress.ip_address(found[4][0]).is_global for found in socket.getaddrinfo("shop.example", 443)))
try:
    urlopen("https://bank.example/", context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
except OSError:
    print("refused")
`

func TestLongPythonReachesTheStandIn(t *testing.T) {
	r := newRig(t)
	python := r.realProgram("python3", "-c", "import sys; print(sys.executable)")
	r.expect(r.command(python, "-c", pythonClient), "POST shop.example/a a=1&b=2\nGET shop.example/b\nTrue\nrefused")
	if got := r.server.Distrusted(); !slices.Equal(got, []string{"bank.example"}) {
		t.Errorf("it takes %v for distrusted", got)
	}
}

// realProgram has a runtime print its own path, since what is on PATH may be a version manager's shim.
func (r *rig) realProgram(name string, args ...string) string {
	path, err := exec.Command(name, args...).Output()
	r.must(err)
	return strings.TrimSpace(string(path))
}
