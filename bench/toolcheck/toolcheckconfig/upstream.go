package toolcheckconfig

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbot/benchbot/internal/config"
)

// Upstream says how the stand-in answers for the web API that the subject wraps.
type Upstream struct {
	OpenAPI string  `yaml:"openapi" weaker:"changed" doc:"The API's OpenAPI file, in the repository. Replies follow it, and requests are held to it."`
	Replies []Reply `yaml:"replies" weaker:"changed" doc:"Replies that come before any other. The first that matches is given."`
}

// Reply is the stand-in's answer to some requests.
type Reply struct {
	Match      string            `yaml:"match" json:"match" weaker:"changed" doc:"The requests, such as GET /v2/tickets/*. A host may precede the path, and * alone matches all."`
	Containing string            `yaml:"containing" json:"containing,omitempty" weaker:"changed" doc:"A text that the request must hold too, such as the name of a GraphQL field."`
	Times      int               `yaml:"times" json:"times,omitempty" min:"0" weaker:"changed" doc:"How many requests of one call it answers. Default: all."`
	Status     int               `yaml:"status" json:"status,omitempty" weaker:"changed" doc:"The HTTP status. Default: 200."`
	Headers    map[string]string `yaml:"headers" json:"headers,omitempty" weaker:"changed" doc:"Further headers."`
	Body       any               `yaml:"body" json:"body,omitempty" weaker:"changed" doc:"The body. A text is sent as it stands, and any other value as JSON."`
	File       string            `yaml:"file" json:"file,omitempty" weaker:"changed" doc:"A file of the repository that holds the body."`
	HangUp     bool              `yaml:"hang_up" json:"hang_up,omitempty" weaker:"changed" doc:"Break the connection in place of an answer."`
}

var methods = strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS PROPFIND PROPPATCH REPORT MKCOL COPY MOVE QUERY")

// pattern splits Match. An empty method or host stands for any.
func (r Reply) pattern() (method, host, path string) {
	address := strings.TrimSpace(r.Match)
	if first, rest, found := strings.Cut(address, " "); found {
		method, address = strings.ToUpper(first), strings.TrimSpace(rest)
	}
	if address == "*" {
		return method, "", "/**"
	}
	address = strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
	host, path, _ = strings.Cut(address, "/")
	return method, strings.ToLower(host), strings.TrimSuffix("/"+path, "/")
}

// Matches reports whether Match covers a request. A slash at the end of a path makes no difference.
func (r Reply) Matches(method, host, path string) bool {
	wantedMethod, wantedHost, wantedPath := r.pattern()
	if wantedMethod != "" && wantedMethod != method {
		return false
	}
	if wantedHost != "" && !doublestar.MatchUnvalidated(wantedHost, host) {
		return false
	}
	return doublestar.MatchUnvalidated(wantedPath, strings.TrimSuffix(path, "/"))
}

func (u Upstream) check(c *config.Checker) {
	c.CheckInRepository("toolcheck.upstream.openapi", u.OpenAPI)
	checkReplies(c, "toolcheck.upstream.replies", u.Replies)
}

func checkReplies(c *config.Checker, at string, replies []Reply) {
	for i, reply := range replies {
		reply.check(c, config.Item(at, i))
	}
}

func (r Reply) check(c *config.Checker, at string) {
	const example = "such as GET /v2/tickets/*"
	method, host, path := r.pattern()
	isHost := host == "" || strings.ContainsAny(host, ".*:") || host == "localhost"
	switch {
	case strings.TrimSpace(r.Match) == "":
		c.FailKey(at, "needs match, %s", example)
	case method != "" && !slices.Contains(methods, method):
		c.Fail(at+".match", "starts with %s, which is no HTTP method; write a method and a path, %s", config.Quote(method), example)
	case strings.Contains(path, "?"):
		c.Fail(at+".match", "holds a query; give the path alone, and the parameter under containing")
	case strings.Contains(path, "{") && !strings.Contains(path, ","), strings.Contains(path, "/:"):
		c.Fail(at+".match", "holds a placeholder; write * for a part of the path that varies, %s", example)
	case !isHost || strings.Contains(path, " ") || !doublestar.ValidatePattern(host+path):
		c.Fail(at+".match", "is %s; write a method and a path that starts with /, %s", config.Quote(r.Match), example)
	}
	if r.Status != 0 && (r.Status < 200 || r.Status > 599) {
		c.Fail(at+".status", "is %d; it must be from 200 to 599", r.Status)
	}
	if r.File != "" && r.Body != nil {
		c.FailKey(at+".file", "is set beside body; keep one of them")
	}
	c.CheckInRepository(at+".file", r.File)
}

// checkStandIn refuses a call that speaks of the stand-in in a script that has none.
func (s ScriptCall) checkStandIn(c *config.Checker, at string, contained bool) {
	checkReplies(c, at+".replies", s.Replies)
	if !contained && len(s.Replies)+len(s.Expect.Sends)+len(s.Expect.NeverSends) > 0 {
		c.FailKey(at, "has replies, sends or never_sends, which need the stand-in; give the script contained: true")
	}
}
