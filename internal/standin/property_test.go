package standin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/plainjson"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
)

// values draws from few keys and leaves, so that two draws often nearly agree.
func values(depth int) *rapid.Generator[any] {
	leaves := rapid.SampledFrom([]any{nil, true, 0, 1, "", "1", "null", "[]"})
	if depth == 0 {
		return leaves
	}
	keys := rapid.SampledFrom([]string{"", "a", "0", "a.a", "a.0", `"0"`})
	return rapid.OneOf(leaves, rapid.SliceOfN(values(depth-1), 0, 3).AsAny(), rapid.MapOfN(keys, values(depth-1), 0, 3).AsAny())
}

func shuffled[T any](t *rapid.T, items []T) []T { return rapid.Permutation(items).Draw(t, "order") }

// layOut writes JSON with its keys in any order, any white space, and any spelling of its numbers.
func layOut(t *rapid.T, value any) string {
	space := rapid.SampledFrom([]string{"", " ", "\n\t"}).Draw(t, "space")
	var items []string
	switch value := value.(type) {
	case int:
		return fmt.Sprintf(rapid.SampledFrom([]string{"%d", "%d.0", "%dE0", "0.%de+1"}).Draw(t, "spelling"), value)
	case []any:
		for _, item := range value {
			items = append(items, layOut(t, item))
		}
		return space + "[" + strings.Join(items, ","+space) + "]"
	case map[string]any:
		for _, key := range shuffled(t, slices.Sorted(maps.Keys(value))) {
			items = append(items, plainjson.Text(key)+space+":"+layOut(t, value[key]))
		}
		return "{" + strings.Join(items, ",") + space + "}"
	}
	return plainjson.Text(value)
}

func expectSameFields(t *rapid.T, one, other Request) {
	if !slices.Equal(one.Fields(), other.Fields()) {
		t.Fatalf("%s gives %v, but %s gives %v", one, one.Fields(), other, other.Fields())
	}
}

func TestTheLayoutOfJSONDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := values(3).Draw(t, "value")
		one, other := post("", jsonType, layOut(t, value)), post("", jsonType, layOut(t, value))
		expectSameFields(t, one, other)
		if one.String() != other.String() {
			t.Fatalf("the lines are %s and %s", one, other)
		}
	})
}

func TestDifferentJSONGivesDifferentFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string]string{}
		for _, value := range rapid.SliceOfN(values(2), 30, 30).Draw(t, "values") {
			text := plainjson.Text(value)
			fields := fmt.Sprint(post("", jsonType, text).Fields())
			if earlier, ok := seen[fields]; ok && earlier != text {
				t.Fatalf("%s and %s both give %s", earlier, text, fields)
			}
			seen[fields] = text
		}
	})
}

func TestANumberKeepsItsValueAndHasOneSpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,25})(\.[0-9]{1,25})?([eE][-+]?[0-9]{1,2})?`).Draw(t, "number")
		canonical := string(canonicalNumber(number))
		want, _ := new(big.Rat).SetString(number)
		got, ok := new(big.Rat).SetString(canonical)
		if !ok || got.Cmp(want) != 0 || !json.Valid([]byte(canonical)) || string(canonicalNumber(want.FloatString(130))) != canonical {
			t.Fatalf("it gives %s", canonical)
		}
	})
}

func TestAFormGivesTheSameFieldsInAnyOrderAndAsMultipart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.MapOfN(rapid.StringMatching(`[a-c&=;%+ é]{1,3}`), rapid.String(), 1, 5).Draw(t, "form")
		var pairs []string
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		for _, name := range shuffled(t, slices.Sorted(maps.Keys(form))) {
			pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(form[name]))
			_ = parts.WriteField(name, form[name]) // a buffer takes all
		}
		_ = parts.Close()
		encoded := strings.Join(shuffled(t, pairs), "&")
		expectSameFields(t, post("", formType, encoded), post("", parts.FormDataContentType(), body.String()))
		expectSameFields(t, post(encoded, "", ""), post(strings.Join(pairs, "&"), "", ""))
	})
}

func TestTheLayoutOfGraphQLDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		leaves := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-d]`), 2, 4, rapid.ID).Draw(t, "leaves")
		id := rapid.Int().Draw(t, "id")
		plain := fmt.Sprintf(`{issue(id:%d,by:{a:"b"}){%s}}`, id, strings.Join(leaves, " "))

		leaves = shuffled(t, leaves)
		name := rapid.StringMatching(`[A-Z][a-z]{0,3}`).Draw(t, "name")
		roundabout := fmt.Sprintf("fragment %s on Issue { %s } # a comment\n query %[1]s($%[1]s: ID!, $by: By) { issue(by: $by, id: $%[1]s) { ...%[1]s, %[3]s } }",
			name, leaves[0], strings.Join(leaves[1:], ",\n"))
		expectSameFields(t, graphQL(plain, "null"), graphQL(roundabout, fmt.Sprintf(`{%q:%d,"by":{"a":"b"}}`, name, id)))
	})
}

func FuzzDecoding(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		request := examples[name].request
		f.Add(request.Query.Encode(), request.Header.Get("Content-Type"), string(request.Body))
	}
	f.Fuzz(func(t *testing.T, query, contentType, body string) {
		request := post(query, contentType, body)
		fields := request.Fields()
		for _, field := range fields {
			if !json.Valid([]byte(field.Value)) {
				t.Errorf("%s is %s, which is not JSON", field.Name, field.Value)
			}
		}
		if len(fields) == 0 && len(request.Query) > 0 && !request.Query.Has("query") {
			t.Error("the query is lost")
		}
		if len(fields) > MaxFields+1 || !slices.Equal(fields, request.Fields()) {
			t.Errorf("the %d fields are too many, or differ the second time", len(fields))
		}
		if line := request.String(); strings.ContainsAny(line, "\r\n") {
			t.Errorf("%q is not one line", line)
		}
		request.Reads()
	})
}
