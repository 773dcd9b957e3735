package standin

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/internal/plainjson"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data; boundary=xyz"
)

func post(query, contentType, body string) Request {
	return Request{
		Method: "POST", Host: "api.example", Path: "/a", Query: parseQuery(query),
		Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body),
	}
}

func graphQL(query, variables string) Request {
	return post("", jsonType, `{"query":`+plainjson.Text(query)+`,"variables":`+variables+`}`)
}

const upload = "--xyz\r\nContent-Disposition: form-data; name=\"name\"\r\n\r\nwalrus\r\n" +
	"--xyz\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a/b.txt\"\r\nContent-Type: text/plain\r\n\r\nhello\r\n--xyz--\r\n"

var examples = map[string]struct {
	request Request
	fields  []string
	line    string // what follows the path
	reads   bool
}{
	"nothing": {request: post("", "", "")},
	"a query": {
		request: post(`tag=b&q=a;b+100%&tag=a&flag&filter={"n":1.0}&line=%0A%26`, "", ""),
		fields: []string{
			`query.filter.n=1`, `query.flag=""`, `query.line="\n&"`, `query.q="a;b 100%"`, `query.tag.0="b"`, `query.tag.1="a"`,
		},
		line: `?filter={"n":1.0}&flag=&line=%0A%26&q=a;b 100%&tag=b&tag=a`,
	},
	"JSON": {
		request: post("a=1", jsonType, `{ "ticket": {"tags": ["<walrus>"], "due": null, "cc": [], "id": 12345678901234567891}, "b": {} }`),
		fields: []string{
			`body.b={}`, `body.ticket.cc=[]`, `body.ticket.due=null`, `body.ticket.id=12345678901234567891`,
			`body.ticket.tags.0="<walrus>"`, `query.a="1"`,
		},
		line: `?a=1 {"b":{},"ticket":{"cc":[],"due":null,"id":12345678901234567891,"tags":["<walrus>"]}}`,
	},
	"unclear keys":         {request: post("", jsonType, `{"0":1,"a.b":2}`), fields: []string{`body."0"=1`, `body."a.b"=2`}, line: ` {"0":1,"a.b":2}`},
	"JSON under any type":  {request: post("", formType, `{"a":1}`), fields: []string{`body.a=1`}, line: ` {"a":1}`},
	"NDJSON":               {request: post("", jsonType, "{\"a\":1}\n[2]\n"), fields: []string{`body.0.a=1`, `body.1.0=2`}, line: ` [{"a":1},[2]]`},
	"NDJSON with one line": {request: post("", "application/x-ndjson", "1\n"), fields: []string{`body.0=1`}, line: ` [1]`},
	"broken JSON":          {request: post("", jsonType, "{a\n"), fields: []string{`body="{a\n"`}, line: ` "{a\n"`},
	"a form":               {request: post("", formType, `b=[1]&a=x+y`), fields: []string{`body.a="x y"`, `body.b.0=1`}, line: ` a=x y&b=[1]`},
	"text":                 {request: post("", "text/plain", "-- a\nb -- a"), fields: []string{`body="-- a\nb -- a"`}, line: ` "-- a\nb -- a"`},
	"bytes": {
		request: post("", "image/png", "\xff"),
		fields:  []string{`body="(1 bytes, sha256 a8100ae6aa1940d0)"`},
		line:    ` "(1 bytes, sha256 a8100ae6aa1940d0)"`,
	},
	"multipart": {
		request: post("", multipartType, upload),
		fields:  []string{`body.file.content="hello"`, `body.file.filename="a/b.txt"`, `body.file.type="text/plain"`, `body.name="walrus"`},
		line:    ` {"file":{"content":"hello","filename":"a/b.txt","type":"text/plain"},"name":"walrus"}`,
	},
	"a search that is not GraphQL": {request: post("", jsonType, `{"query":"a b"}`), fields: []string{`body.query="a b"`}, line: ` {"query":"a b"}`},
	"a GraphQL query": {
		request: graphQL(`query Q($n: ID, $unset: Int, $first: Int = 5, $no: Boolean) {
			issue(id: $n, after: $unset) { ...F body @include(if: $no) top: labels(first: $first, by: {field: NAME}) { name } }
		} fragment F on Issue { title ... on Issue { id } }`, `{"n":7,"no":false}`),
		fields: []string{
			`graphql.query.issue(id)=7`, `graphql.query.issue.id=true`, `graphql.query.issue.title=true`,
			`graphql.query.issue.top:labels(by).field="NAME"`, `graphql.query.issue.top:labels(first)=5`, `graphql.query.issue.top:labels.name=true`,
		},
		reads: true,
	},
	"a GraphQL mutation, chosen by name": {
		request: post("", jsonType, `{"query":"query A {a} mutation B {close(id: $id)}","operationName":"B","key":1}`),
		fields:  []string{`body.key=1`, `graphql.mutation.close=true`, `graphql.mutation.close(id)="$id is not declared"`},
	},
	"GraphQL in the query": {
		request: post(`query=query($a:ID){b(c:$a)}&variables={"a":"d"}`, "", ""),
		fields:  []string{`graphql.query.b=true`, `graphql.query.b(c)="d"`},
		reads:   true,
	},
	"GraphQL as the body": {request: post("", "application/graphql", `{a}`), fields: []string{`graphql.query.a=true`}, reads: true},
	"a GraphQL batch": {
		request: post("", jsonType, `[{"query":"{a}"},{"query":"mutation{b}"}]`),
		fields:  []string{`graphql.0.query.a=true`, `graphql.1.mutation.b=true`},
	},
	"a cycle of fragments": {
		request: graphQL(`{...F} fragment F on T {a ...F}`, "null"),
		fields:  []string{`graphql.query.a=true`, `graphql.query.fragment F=true`},
		reads:   true,
	},
}

func TestRequestsAreDecoded(t *testing.T) {
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			var fields []string
			for _, field := range example.request.Fields() {
				fields = append(fields, field.Name+"="+field.Value)
			}
			if diff := cmp.Diff(example.fields, fields); diff != "" {
				t.Error(diff)
			}
			if got := example.request.String(); example.line != "" && got != "POST api.example/a"+example.line {
				t.Errorf("its line is %s", got)
			}
			if got := example.request.Reads(); got != example.reads {
				t.Errorf("Reads gives %t", got)
			}
		})
	}
}

func TestABoundaryNeverShows(t *testing.T) {
	for _, request := range []Request{
		post("", "multipart/form-data", upload),
		post("", jsonType, upload),
		post("", formType, upload),
		post("", multipartType, strings.TrimSuffix(upload, "--xyz--\r\n")),
		post("", multipartType, "--xyz--\r\n"),
		post("", "multipart/mixed; boundary=outer", "--outer\r\nContent-Type: "+multipartType+"\r\n\r\n"+upload+"\r\n--outer--"),
	} {
		if shown := fmt.Sprint(request, request.Fields()); strings.Contains(shown, "xyz") {
			t.Error(shown)
		}
	}
}

func TestLongTextsThatDifferAtTheEndStayApart(t *testing.T) {
	long := strings.Repeat("€", MaxText)
	one, other := post("", "text/plain", long+"a").Fields(), post("", "text/plain", long+"b").Fields()
	if slices.Equal(one, other) || len(one[0].Value) > MaxText+100 {
		t.Errorf("they give %v and %v", one, other)
	}
}

func TestDecodingStopsAtItsLimits(t *testing.T) {
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	doubling := "{...F0}"
	for i := range 50 {
		doubling += fmt.Sprintf(" fragment F%d on T {a{...F%d} b{...F%[2]d}}", i, i+1)
	}
	manyUses := "query($v: T) {a(b: [" + strings.Repeat("$v ", MaxFields) + "])}"
	huge := `"` + strings.Repeat("a", MaxBody/2) + `"`
	for name, test := range map[string]struct {
		request Request
		isCut   bool
	}{
		"deep JSON":             {request: post("", jsonType, nested(5000, "1"))},
		"JSON too deep to read": {request: post("", jsonType, nested(MaxBody/2, ""))},
		"deep GraphQL":          {request: graphQL(strings.Repeat("{a", 500)+strings.Repeat("}", 500), "null"), isCut: true},
		"unreadable GraphQL":    {request: graphQL(strings.Repeat("{a", MaxBody/4), "null")},
		"just enough values":    {request: post("", jsonType, "["+strings.Repeat("1,", MaxFields-1)+"1]")},
		"many values":           {request: post("", jsonType, "["+strings.Repeat("1,", 10*MaxFields)+"1]"), isCut: true},
		"many lines":            {request: post("", jsonType, strings.Repeat("1\n", MaxBody/2)), isCut: true},
		"many parameters":       {request: post("", formType, strings.Repeat("a&", MaxBody/2)), isCut: true},
		"a huge key":            {request: post("", jsonType, "{"+huge+":["+strings.Repeat("1,", MaxFields)+"1]}"), isCut: true},
		"a huge exponent":       {request: post("", jsonType, "[1e999999999,1e-999999999,1e99999999999999999999]")},
		"doubling fragments":    {request: graphQL(doubling, "null"), isCut: true},
		"a huge variable":       {request: graphQL(manyUses, `{"v":`+huge+"}"), isCut: true},
		"a huge, deep variable": {request: graphQL(manyUses, `{"v":`+nested(MaxDepth, huge)+"}"), isCut: true},
	} {
		t.Run(name, func(t *testing.T) {
			fields := test.request.Fields()
			size := 0
			for _, field := range fields {
				size += len(field.Name) + len(field.Value)
			}
			isCut := slices.Contains(fields, Field{Name: Cut, Value: "true"})
			if len(fields) > MaxFields+1 || size > MaxFieldBytes+MaxBody || isCut != test.isCut {
				t.Errorf("%d fields of %d bytes, cut: %t", len(fields), size, isCut)
			}
		})
	}
}
