package page_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbot/benchbot/internal/testing/rendered"
	_ "github.com/benchbot/benchbot/internal/testing/seeded"
	"github.com/benchbot/benchbot/summary/internal/page"
)

func TestEscapedTextRendersAsItself(t *testing.T) {
	check := func(t rapid.TB, text string) {
		text += "."
		document := rendered.Render(t, "Before\n"+page.Escape(text))
		want := "Before\n" + strings.Trim(page.Visible(text), " ") + "\n"
		if got := strings.ReplaceAll(document.Text, "\u200b", ""); got != want || !slices.Equal(document.Tags, []string{"p", "/p"}) {
			t.Fatalf("%q rendered as %q in %v", text, got, document.Tags)
		}
		if live := document.Live(); live != "" {
			t.Fatalf("GitHub would act on %q in %q", live, text)
		}
	}
	for _, attack := range rendered.Attacks {
		check(t, attack)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, rendered.Hostile().Draw(t, "text")) })
}

func TestEscapedTextStartsNoBlock(t *testing.T) {
	for _, text := range append([]string{"-", "+", "1)", "---", "- - -", "=", "    a", "#", "***"}, rendered.Attacks...) {
		if tags := rendered.Render(t, "Before\n"+page.Escape(text)).Tags; !slices.Equal(tags, []string{"p", "/p"}) {
			t.Errorf("%q made %v", text, tags)
		}
	}
}

func TestOrdinaryNamesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"fifo_hang", "claude/prompt-cjk", "anthropic/claude-opus-4.8", "qwen3:8b", "TOKENIZER=dict", "1000000", "-79% (-81% to -77%)", "会議_メモ",
	} {
		if got := page.Escape(text); got != text {
			t.Errorf("Escape(%q) = %q", text, got)
		}
	}
}

// everyBlock puts two texts, side by side, everywhere that a page can hold text.
func everyBlock(a, b string) []page.Block {
	line := page.Line{page.Text(a), page.Text(b), page.Text("x "), page.Code(a), page.Text(" " + b)}
	return []page.Block{
		page.Heading{Level: 2, Line: line}, line, page.List{line, line},
		page.Fold{Title: a, Blocks: []page.Block{
			page.Table{Header: []string{a, b}, Rows: [][]page.Span{page.Texts("x", "x"), {page.Text(a), page.Code(b)}}},
			page.Listing{Text: a + "\n" + b},
		}},
		page.Line{page.Text("end")},
	}
}

func TestTextNeverChangesTheStructure(t *testing.T) {
	// Text that cannot stand in a code span is written as prose.
	structure := func(document rendered.Document) []string {
		return slices.DeleteFunc(document.Tags, func(tag string) bool { return strings.HasSuffix(tag, "code") })
	}
	wantMarkdown := structure(rendered.Render(t, page.Markdown(1e6, everyBlock("a", "b")...)))
	wantHTML := structure(rendered.Read(string(page.HTML(everyBlock("a", "b")...))))
	rapid.Check(t, func(t *rapid.T) {
		blocks := everyBlock(rendered.Hostile().Draw(t, "a"), rendered.Hostile().Draw(t, "b"))
		source := page.Markdown(1e6, blocks...)
		document := rendered.Render(t, source)
		if live := document.Live(); live != "" || strings.Contains(source, "<!--") || !slices.Equal(structure(document), wantMarkdown) {
			t.Fatalf("live text %q, or an element that we did not write, in:\n%s", live, source)
		}
		if fragment := string(page.HTML(blocks...)); !slices.Equal(structure(rendered.Read(fragment)), wantHTML) {
			t.Fatalf("an element that we did not write is in:\n%s", fragment)
		}
		rendered.CheckLog(t, page.Terminal(false, blocks...))
	})
}

func TestMarkdownShrinksFromTheBottom(t *testing.T) {
	table := page.Table{Header: []string{"name"}}
	for range 40 {
		table.Rows = append(table.Rows, page.Texts("名前のある行"))
	}
	blocks := []page.Block{page.Line{page.Text("top")}, page.Fold{Title: "rows", Blocks: []page.Block{table, page.Listing{Text: "bottom"}}}}
	whole := page.Markdown(1e6, blocks...)
	for limit := 150; limit < len(whole); limit += 7 {
		got := page.Markdown(limit, blocks...)
		balanced := strings.Count(got, "<details>") == strings.Count(got, "</details>") && strings.Count(got, "```")%2 == 0
		if len(got) > limit || !balanced || !strings.HasPrefix(got, "top\n") || !strings.Contains(got, "left out for length") {
			t.Fatalf("in %d bytes:\n%s", limit, got)
		}
	}
}

func TestLinksGoOnlyToTheWeb(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/a?b=1":       "[run](https://example.com/a?b=1)",
		"https://example.com/?a=) ![b](c": "[run](https://example.com/?a=%29%20![b]%28c)",
		"javascript:alert(1)":             "run",
		"//example.com":                   "run",
	} {
		if got := strings.TrimSpace(page.Markdown(1000, page.Line{page.Link("run", address)})); got != want {
			t.Errorf("a link to %q is %q, want %q", address, got, want)
		}
	}
}
