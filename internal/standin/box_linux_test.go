package standin_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/benchbot/benchbot/internal/contain"
	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/standin"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// TestMain makes the test binary the contained client, when it is given a client's name and its target.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || clients[os.Args[1]] == nil {
		m.Run()
		return
	}
	if err := clients[os.Args[1]](os.Args[2]); err != nil {
		fmt.Println("failed:", err)
	}
	unix.Exit(0) // os.Exit takes a second under the race detector
}

var clients = map[string]func(target string) error{
	"get": func(url string) error { return get(http.DefaultClient, url) },
	"get-pinned": func(url string) error {
		return get(&http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: x509.NewCertPool()}}}, url)
	},
	"get-by-address": func(host string) error { // which sends no name in the handshake
		addresses, err := net.LookupHost(host)
		if err != nil {
			return err
		}
		return get(http.DefaultClient, "https://"+addresses[0]+"/")
	},
	"serve-and-get": func(url string) error {
		listener, err := net.Listen("tcp", "127.0.0.1:80")
		if err != nil {
			return err
		}
		own := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "its own") })
		go func() { _ = http.Serve(listener, own) }()
		return errors.Join(get(http.DefaultClient, "http://localhost/"), get(http.DefaultClient, url))
	},
}

func get(client *http.Client, url string) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	fmt.Println(response.Proto, string(body))
	return err
}

// rig is a box laid out as the suites do, around a stand-in that answers each request with its own line.
type rig struct {
	testing.TB
	server   *standin.Server
	box      contain.Box
	checkout string
	env      []string
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, checkout: t.TempDir(), env: []string{"PATH=/usr/bin:/bin"}}
	tmp, hidden := t.TempDir(), t.TempDir()
	r.box = contain.Box{Writable: []string{tmp}, Tmp: tmp, Hidden: []string{hidden}, Layers: map[string]string{r.checkout: t.TempDir()}}
	var err error
	r.server, err = standin.New(hidden, func(request standin.Request) standin.Reply {
		return standin.Reply{Body: []byte(request.String())}
	})
	r.must(err)
	return r
}

func (r *rig) command(args ...string) proc.Command {
	command := proc.Command{Args: args, Dir: r.checkout, Env: r.env, Box: &r.box}
	r.server.Surround(&command)
	return command
}

func (r *rig) client(name, target string) proc.Command {
	self, err := os.Executable()
	r.must(err)
	return r.command(self, name, target)
}

// output returns what the command prints. It must succeed.
func (r *rig) output(command proc.Command) string {
	r.Helper()
	outcome, err := proc.Run(r.Context(), command, nil, proc.Limits{Timeout: time.Minute})
	r.must(err)
	if outcome.ExitCode != 0 {
		r.Fatalf("exit %d: %s%s", outcome.ExitCode, outcome.Stdout, outcome.Stderr)
	}
	return strings.TrimSpace(string(outcome.Stdout))
}

func (r *rig) expect(command proc.Command, want string) {
	r.Helper()
	if got := r.output(command); got != want {
		r.Errorf("%q printed\n%s\nwant\n%s", command.Args[1:], got, want)
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func TestBoxLeadsEveryNameToTheStandIn(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "https_proxy=http://proxy.example:3128", "SSL_CERT_FILE=/absent")
	for url, want := range map[string]string{
		standin.URL + "/a?b=1":             "HTTP/2.0 GET api.upstream.example/a?b=1",
		"https://Deep.Shop.example:443/":   "HTTP/2.0 GET deep.shop.example/",
		"http://intranet/a%2fb":            "HTTP/1.1 GET intranet/a%2Fb",
		"http://under_score.shop.example.": "HTTP/1.1 GET under_score.shop.example/",
	} {
		r.expect(r.client("get", url), want)
	}
	r.expect(r.client("get-by-address", "shop.example"), "HTTP/2.0 GET 192.88.99.80/")
	if hosts := r.server.Distrusted(); len(hosts) > 0 {
		t.Errorf("it takes %v for distrusted", hosts)
	}
	if r.box.Serve != nil || len(r.box.Readable) > 0 {
		t.Errorf("the caller's box became %+v", r.box)
	}
}

func TestBoxReachesNothingOutside(t *testing.T) {
	r := newRig(t)
	outside, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	r.must(err)
	defer outside.Close()
	port := outside.Addr().(*net.TCPAddr).Port
	for _, host := range []string{"127.0.0.1", "localhost", "shop.example"} {
		if got := r.output(r.client("get", fmt.Sprintf("http://%s:%d/", host, port))); !strings.Contains(got, "connection refused") {
			t.Errorf("%s gave %s", host, got)
		}
	}
	// Nor does the stand-in pass on a request that names the listener.
	script := `exec 3<>/dev/tcp/shop.example/80; printf "GET http://$0/ HTTP/1.0\r\n\r\n" >&3; tail -n 1 <&3`
	r.expect(r.command("/bin/bash", "-c", script, outside.Addr().String()), "GET "+outside.Addr().String()+"/")

	r.must(outside.SetDeadline(time.Now().Add(20 * time.Millisecond)))
	if _, err := outside.Accept(); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the listener outside was reached: %v", err)
	}
}

func TestBoxLeavesTheSubjectItsOwnPort80(t *testing.T) {
	r := newRig(t)
	r.expect(r.client("serve-and-get", "http://shop.example/"), "HTTP/1.1 its own\nHTTP/1.1 GET shop.example/")
}

func TestBoxNamesTheHostsThatDistrustIt(t *testing.T) {
	r := newRig(t)
	r.output(r.client("get-pinned", "https://bank.example/"))
	r.output(r.client("get-pinned", "https://shop.example/"))
	r.output(r.client("get", "https://shop.example/"))
	if got := r.server.Distrusted(); !slices.Equal(got, []string{"bank.example"}) {
		t.Errorf("it names %v", got)
	}
}

func TestBoxShowsOurAuthorityInPlaceOfCertifi(t *testing.T) {
	r := newRig(t)
	libraries := t.TempDir()
	r.must(os.Symlink(libraries, filepath.Join(r.checkout, "libraries")))
	for _, folder := range []string{".venv/lib/python3.13/site-packages", "libraries", "node_modules/a"} {
		certifi := filepath.Join(r.checkout, folder, "certifi")
		r.must(os.MkdirAll(certifi, 0o755))
		r.must(os.WriteFile(filepath.Join(certifi, "cacert.pem"), []byte("theirs"), 0o644))
	}
	script := `cmp "$SSL_CERT_FILE" .venv/lib/*/*/certifi/cacert.pem; cmp "$SSL_CERT_FILE" libraries/certifi/cacert.pem
		cat node_modules/a/certifi/cacert.pem; ! grep -r PRIVATE "$SSL_CERT_DIR"`
	r.expect(r.command("/bin/sh", "-ec", script), "theirs")
}

func TestBoxIsServedAtEachStartAndLeavesNothing(t *testing.T) {
	r := newRig(t)
	command := r.client("get", standin.URL)
	held := func() int {
		descriptors, err := os.ReadDir("/proc/self/fd")
		r.must(err)
		return len(descriptors) + runtime.NumGoroutine()
	}
	const starts = 10
	before := held()
	for range starts {
		r.expect(command, "HTTP/2.0 GET api.upstream.example/")
	}
	for deadline := time.Now().Add(5 * time.Second); held() >= before+starts; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it held %d descriptors and goroutines before, and %d after", before, held())
		}
	}
}

// TestTheOtherKindOfUser runs the tests of a box again: as an ordinary user if we are root, and otherwise as the
// root of a user namespace.
func TestTheOtherKindOfUser(t *testing.T) {
	r := &rig{TB: t}
	self, err := os.Executable()
	r.must(err)
	folder, err := os.MkdirTemp("/tmp", "benchbot-test-")
	r.must(err)
	defer os.RemoveAll(folder)
	r.must(os.Chmod(folder, 0o755))
	cmd := exec.Command(filepath.Join(folder, "test"), "-test.v", "-test.run=^TestBox")
	r.must(exec.Command("install", self, cmd.Path).Run())
	cmd.Dir, cmd.Env = folder, []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: testbot.Nobody, Gid: testbot.Nobody}}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr = asRootOfANamespace()
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestBoxLeads") {
		t.Errorf("%v\n%s", err, output)
	}
}

func asRootOfANamespace() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
}

// TestAnyResolverFiles runs a test again in a mount namespace whose /etc is made by a script.
func TestAnyResolverFiles(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, script := range map[string]string{
		"none": ":",
		"a dangling link": `ln -s ../run/absent/resolv.conf resolv.conf
			echo 'hosts: files mdns4_minimal [NOTFOUND=return] resolve [!UNAVAIL=return]' >nsswitch.conf`,
		"a link, with search domains": `mkdir systemd; ln -s systemd/stub resolv.conf
			printf 'nameserver 127.0.0.53\nsearch a.example b.example\noptions ndots:5 use-vc\n' >systemd/stub`,
		"fixed hosts only": `echo 'hosts: files' >nsswitch.conf; echo '127.0.0.9 intranet' >hosts; : >resolv.conf`,
	} {
		t.Run(name, func(t *testing.T) {
			script = "mount -t tmpfs tmpfs /etc; cd /etc; " + script + "\nexec \"$0\" -test.v -test.run='^TestBoxLeads|^TestBoxReaches'"
			cmd := exec.Command("/bin/sh", "-ec", script, self)
			cmd.SysProcAttr = asRootOfANamespace()
			if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestBoxLeads") {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// BenchmarkStart gives the time that a stand-in adds to a box's start. The two kinds of start take turns.
func BenchmarkStart(b *testing.B) {
	r := newRig(b)
	var without, with []time.Duration
	timed := func(command func() proc.Command) time.Duration {
		began := time.Now()
		r.output(command())
		return time.Since(began)
	}
	for b.Loop() {
		bare := proc.Command{Args: []string{"/bin/true"}, Dir: r.checkout, Box: &r.box}
		dir, err := os.MkdirTemp(r.box.Hidden[0], "")
		r.must(err)
		without = append(without, timed(func() proc.Command { return bare }))
		with = append(with, timed(func() proc.Command {
			server, err := standin.New(dir, nil)
			r.must(err)
			server.Surround(&bare)
			return bare
		}))
	}
	slices.Sort(without)
	slices.Sort(with)
	quick := len(with) / 20 // the fifth percentile, which other work on the machine disturbs little
	b.ReportMetric(without[quick].Seconds()*1000, "ms-without")
	b.ReportMetric(with[quick].Seconds()*1000, "ms-with")
}
