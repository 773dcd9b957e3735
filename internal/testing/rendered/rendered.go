// Package rendered takes a report's Markdown and HTML apart for tests, and has the hostile texts that they try.
package rendered

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	unsafe "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// Attacks are texts that would do something if they were passed through.
var Attacks = []string{
	"@octocat", "@org/team", "#1", "GH-1", "o/r#1", "4f2a91c", "https://example.com", "www.example.com", "a@example.com",
	"[a](https://example.com)", "![a](https://example.com/a.png)", "<https://example.com>", "[^1]", "[a]: https://example.com",
	"<img src=x onerror=alert(1)>", "<script>alert(1)</script>", "</details>", "</pre>", "</title>", `"><svg onload=x>`,
	"<!-- benchbot -->", "<!--", "&commat;octocat", "&#64;octocat", ":smile:", ":+1:", ":_a_:", "$x$", "$`x`$", "$$",
	"*a*", "_a_", "__a__", "~~a~~", "`", "```", "\n```\n", "\n~~~\n", "|", `\|`, `\`, "\n\n# a",
	"\n---", "- a", "1. a", "> a", "- [x] a", ":-:", "===",
	"\n::error::a", "  ::add-mask::a", "\r::stop-commands::a", "##[error]a", "\x1b[2J", "\x1b]0;a\a",
	"\u009b2J", "\u202e", "\u2028", "\x00", "\xff",
}

// Hostile draws attacks, their fragments and arbitrary text, run together.
func Hostile() *rapid.Generator[string] {
	piece := rapid.OneOf(
		rapid.SampledFrom(Attacks),
		rapid.StringOfN(rapid.RuneFrom([]rune(" \n\t_*`\\|:#@$&<>[]()!-+=.~/aw1語")), 0, 6, -1),
		rapid.StringN(0, 4, -1),
	)
	return rapid.Map(rapid.SliceOfN(piece, 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Document is what a piece of HTML holds.
type Document struct {
	Tags       []string // in order; an end tag starts with "/"
	Attributes []html.Attribute
	Comments   []string
	Text       string
	Prose      []string // each run of text outside code and links
}

var markdown = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote),
	goldmark.WithRendererOptions(unsafe.WithUnsafe()))

// Render converts GitHub's Markdown, with raw HTML let through.
func Render(t rapid.TB, source string) Document {
	t.Helper()
	var out bytes.Buffer
	if err := markdown.Convert([]byte(source), &out); err != nil {
		t.Fatal(err)
	}
	return Read(out.String())
}

// Read takes HTML apart.
func Read(source string) Document {
	var document Document
	var text strings.Builder
	literal := 0
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		isLiteral := token.Data == "code" || token.Data == "a"
		switch token.Type {
		case html.StartTagToken, html.SelfClosingTagToken:
			document.Tags = append(document.Tags, token.Data)
			document.Attributes = append(document.Attributes, token.Attr...)
			if isLiteral {
				literal++
			}
		case html.EndTagToken:
			document.Tags = append(document.Tags, "/"+token.Data)
			if isLiteral {
				literal--
			}
		case html.CommentToken:
			document.Comments = append(document.Comments, token.Data)
		case html.TextToken:
			text.WriteString(token.Data)
			if literal == 0 {
				document.Prose = append(document.Prose, token.Data)
			}
		}
	}
	document.Text = text.String()
	return document
}

// GitHub acts on these after parsing: mentions, references, addresses, emoji, math and commits.
var live = regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://|www\.|:[\w+-]+:|\$[^\x{200b}]|\b[a-f][0-9a-f]{6,39}\b|\b\d[a-f][0-9a-f]{5,38}\b`)

// Live returns the first thing in the prose that GitHub would act on, or "".
func (d Document) Live() string {
	for _, prose := range d.Prose {
		if match := live.FindString(prose); match != "" {
			return match
		}
	}
	return ""
}

var command = regexp.MustCompile(`(?m)^\s*::|##\[`)

// CheckLog fails when a terminal or an Actions runner would obey something in text.
func CheckLog(t rapid.TB, text string) {
	t.Helper()
	unprintable := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unprintable) || command.MatchString(text) {
		t.Fatalf("a control character or a workflow command is in %q", text)
	}
}
