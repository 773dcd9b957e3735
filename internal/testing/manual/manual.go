// Package manual reads the README and the docs for the tests that keep them true.
package manual

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/benchbot/benchbot/internal/testing/testbot"
)

// Page is a Markdown file.
type Page struct {
	Path    string // from the repository's root
	Blocks  []Block
	Links   []string // of images too
	Anchors []string // of its headings, as GitHub makes them
}

// Block is a fenced code block.
type Block struct {
	Where    string // path:line
	Language string
	Text     string
}

var workflowKey = regexp.MustCompile(`(?m)^jobs:`)

// IsWorkflow tells a YAML block that is a GitHub workflow from one that is a config.
func (b Block) IsWorkflow() bool { return workflowKey.MatchString(b.Text) }

// Pages reads the README, the docs and the examples' pages.
func Pages(t testing.TB) []Page {
	t.Helper()
	root := testbot.Root(t)
	var pages []Page
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, parse(strings.TrimPrefix(path, root+"/"), source))
		}
	}
	return pages
}

// Blocks returns the blocks in any of the languages, and fails if there are none.
func Blocks(t testing.TB, languages ...string) []Block {
	t.Helper()
	var blocks []Block
	for _, page := range Pages(t) {
		for _, block := range page.Blocks {
			for _, language := range languages {
				if block.Language == language {
					blocks = append(blocks, block)
				}
			}
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the docs have no %s block", languages[0])
	}
	return blocks
}

var (
	linkTarget  = regexp.MustCompile(`\]\([^)]*\)`)
	notInAnchor = regexp.MustCompile(`[^\p{L}\p{N}_ -]`)
)

func parse(path string, source []byte) Page {
	page := Page{Path: path}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			if node.Info != nil {
				line := bytes.Count(source[:node.Info.Segment.Start], []byte("\n")) + 1
				page.Blocks = append(page.Blocks, Block{
					fmt.Sprintf("%s:%d", path, line), string(node.Language(source)), string(node.Lines().Value(source)),
				})
			}
		case *ast.Link:
			page.Links = append(page.Links, string(node.Destination))
		case *ast.Image:
			page.Links = append(page.Links, string(node.Destination))
		case *ast.Heading:
			title := linkTarget.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			page.Anchors = append(page.Anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return page
}
