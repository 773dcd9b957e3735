package standin

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// site is a stand-in with no box, on two ports of the test's own.
type site struct {
	*testing.T
	plain, secure string
	client        *http.Client
	heard         chan Request
}

func newSite(t *testing.T, reply Reply, readLimit time.Duration) site {
	s := site{T: t, heard: make(chan Request, 100)}
	server, err := New(t.TempDir(), func(request Request) Reply {
		s.heard <- request
		return reply
	})
	s.must(err)
	server.readLimit = readLimit
	plain, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	secure, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	web := server.serveWeb(plain, secure)
	t.Cleanup(func() { closeAll(web) })
	roots := x509.NewCertPool()
	roots.AddCert(server.authority.root)
	s.plain, s.secure = plain.Addr().String(), secure.Addr().String()
	s.client = &http.Client{Transport: &http.Transport{
		ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: upstreamHost},
	}}
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) dial() net.Conn {
	conn, err := net.Dial("tcp", s.plain)
	s.must(err)
	s.Cleanup(func() { closeAll(conn) })
	s.must(conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// exchange sends the text over plain HTTP, and returns the reply as a text.
func (s site) exchange(text string) string {
	s.Helper()
	conn := s.dial()
	_, err := io.WriteString(conn, text)
	s.must(err)
	reply, err := io.ReadAll(conn)
	s.must(err)
	return string(reply)
}

// post sends a body over HTTP/2, and returns the status.
func (s site) post(encoding string, body io.Reader) int {
	s.Helper()
	request, err := http.NewRequest(http.MethodPost, "https://"+s.secure, body)
	s.must(err)
	request.Header.Set("Content-Encoding", encoding)
	response, err := s.client.Do(request)
	s.must(err)
	defer response.Body.Close()
	if response.ProtoMajor != 2 {
		s.Errorf("it spoke %s", response.Proto)
	}
	return response.StatusCode
}

func TestAnAddressHasOneSpelling(t *testing.T) {
	s := newSite(t, Reply{}, ReadLimit)
	for target, want := range map[string]string{
		"/%7euser/%41%2c":            "api.example/~user/A,",
		"/a%2fb/é":                   "api.example/a%2Fb/%C3%A9",
		"/a%252Fb//../c/":            "api.example/a%252Fb//../c/",
		"/a?b=1;c=2&d=%zz":           "api.example/a?b=1;c=2&d=%zz",
		"http://Other.example:8080?": "other.example:8080/",
	} {
		s.exchange("GET " + target + " HTTP/1.0\r\nHost: API.example:80\r\n\r\n")
		if got := (<-s.heard).String(); got != "GET "+want {
			t.Errorf("%s gave %s", target, got)
		}
	}
}

func TestAReplyHasDefaults(t *testing.T) {
	for want, reply := range map[string]Reply{
		"200 OK|Content-Length: 2|Content-Type: application/json||{}": {Body: []byte("{}")},
		"204 No Content||": {Status: 204},
		"404 Not Found|Content-Length: 1|Content-Type: text/plain||a": {
			Status: 404, Header: map[string]string{"content-type": "text/plain", "Content-Length": "9"}, Body: []byte("a"),
		},
	} {
		got := newSite(t, reply, ReadLimit).exchange("GET / HTTP/1.0\r\n\r\n")
		if strings.ReplaceAll(got, "\r\n", "|") != "HTTP/1.0 "+want {
			t.Errorf("%+v gave %q", reply, got)
		}
	}
}

func compressed(format string, body []byte) io.Reader {
	var buffer bytes.Buffer
	raw, _ := flate.NewWriter(&buffer, flate.BestSpeed) // the level is valid
	writer := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&buffer), "zlib": zlib.NewWriter(&buffer), "raw": raw}[format]
	_, _ = writer.Write(body) // a buffer takes all
	closeAll(writer)
	return &buffer
}

func TestBodiesAreDecompressedAndBounded(t *testing.T) {
	s := newSite(t, Reply{}, ReadLimit)
	text, full, over := []byte("walrus"), make([]byte, MaxBody), make([]byte, MaxBody+1)
	for name, test := range map[string]struct {
		encoding string
		body     io.Reader
		want     []byte
		refusal  int
	}{
		"gzip":                {encoding: "GZIP", body: compressed("gzip", text), want: text},
		"deflate":             {encoding: "deflate", body: compressed("zlib", text), want: text},
		"raw deflate":         {encoding: "deflate", body: compressed("raw", text), want: text},
		"an unknown encoding": {encoding: "br", body: bytes.NewReader(text), want: text},
		"a false encoding":    {encoding: "gzip", body: bytes.NewReader(text), refusal: 400},
		"at the limit":        {body: bytes.NewReader(full), want: full},
		"over it":             {body: bytes.NewReader(over), refusal: 413},
		"over it, once plain": {encoding: "gzip", body: compressed("gzip", over), refusal: 413},
		"endless":             {body: rand.Reader, refusal: 413},
	} {
		status := s.post(test.encoding, test.body)
		heard := <-s.heard
		if status != cmp.Or(test.refusal, 200) || (heard.Refused != "") != (test.refusal != 0) || !bytes.Equal(heard.Body, test.want) {
			t.Errorf("%s: status %d, %d bytes, refused %q", name, status, len(heard.Body), heard.Refused)
		}
	}
}

func TestRefusalsAreToldOfAndEndTheConnection(t *testing.T) {
	s := newSite(t, Reply{}, ReadLimit)
	for request, status := range map[string]string{
		"CONNECT api.example:443 HTTP/1.1":                            "501",
		"GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: WebSocket": "501",
		"GET / HTTP/1.1\r\nA: " + strings.Repeat("a", MaxHeader):      "431",
	} {
		reply := s.exchange(request + "\r\nHost: api.example\r\n\r\n")
		if heard := <-s.heard; heard.Refused == "" || !strings.HasPrefix(reply, "HTTP/1.1 "+status) || !strings.Contains(reply, heard.Refused) {
			t.Errorf("%.40q gave %q, refused %q", request, reply, heard.Refused)
		}
	}
}

func TestAStalledBodyIsRefused(t *testing.T) {
	s := newSite(t, Reply{}, 500*time.Millisecond)
	stalled, unused := io.Pipe()
	defer unused.Close()
	if status := s.post("", stalled); status != 408 || (<-s.heard).Refused == "" {
		t.Errorf("HTTP/2 gave %d", status)
	}
	reply := s.exchange("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nabc")
	if !strings.HasPrefix(reply, "HTTP/1.1 408") || (<-s.heard).Refused == "" {
		t.Errorf("HTTP/1.1 gave %q", reply)
	}
}

func TestWhatIsNotHTTPEndsTheConnection(t *testing.T) {
	s := newSite(t, Reply{}, 100*time.Millisecond)
	s.exchange("\x00\x01\x02\n")
	s.exchange("with no line end")
	if len(s.heard) > 0 {
		t.Errorf("it heard %s", <-s.heard)
	}
}

func TestAClientUnderNaglesAlgorithmDoesNotWait(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has boxes")
	}
	s := newSite(t, Reply{Status: 204}, ReadLimit)
	conn := s.dial()
	s.must(conn.(*net.TCPConn).SetNoDelay(false))
	replies := bufio.NewReader(conn)
	var times []time.Duration
	for range 21 {
		began := time.Now()
		fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\n")
		fmt.Fprint(conn, "a")
		response, err := http.ReadResponse(replies, nil)
		s.must(err)
		s.must(response.Body.Close())
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	if median := times[len(times)/2]; median >= 35*time.Millisecond {
		t.Errorf("a request takes %s", median)
	}
}

func TestTheCertificatesThatAreKeptAreBounded(t *testing.T) {
	authority, err := newAuthority()
	for i := 0; i <= maxLeaves && err == nil; i++ {
		_, err = authority.certificate(fmt.Sprint(i, ".example"))
	}
	if err != nil || len(authority.leaves) > maxLeaves {
		t.Errorf("it keeps %d: %v", len(authority.leaves), err)
	}
}
