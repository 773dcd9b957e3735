package page

import (
	"fmt"
	"html"
	"html/template"
	"strings"
)

// HTML writes blocks as a fragment of a document.
func HTML(blocks ...Block) template.HTML {
	var out strings.Builder
	for _, block := range blocks {
		if !isEmpty(block) {
			out.WriteString(block.html() + "\n")
		}
	}
	return template.HTML(out.String())
}

// element writes the span. A link becomes its text: the page refers to nothing outside itself.
func (s Span) element() string {
	text := html.EscapeString(Visible(s.text))
	if s.code {
		text = "<code>" + text + "</code>"
	}
	if s.tone != "" {
		text = `<span class="` + string(s.tone) + `">` + text + "</span>"
	}
	return text
}

func (l Line) elements() string {
	var out strings.Builder
	for _, span := range l {
		out.WriteString(span.element())
	}
	return out.String()
}

func (l Line) html() string { return "<p>" + l.elements() + "</p>" }

func (h Heading) html() string {
	return fmt.Sprintf("<h%d>%s</h%[1]d>", h.Level, h.Line.elements())
}

func (l List) html() string {
	var out strings.Builder
	for _, item := range l {
		out.WriteString("<li>" + item.elements() + "</li>\n")
	}
	return "<ul>\n" + out.String() + "</ul>"
}

func (t Table) html() string {
	const mostBytes = 400_000
	header, rows := t.cells(Span.element)
	var out strings.Builder
	out.WriteString(`<div class="scroll" tabindex="0"><table><thead><tr><th>` +
		strings.Join(header, "</th><th>") + "</th></tr></thead><tbody>\n")
	for i, row := range rows {
		if out.Len() > mostBytes {
			return out.String() + fmt.Sprintf("</tbody></table></div><p>%d more are left out for length.</p>", len(rows)-i)
		}
		out.WriteString("<tr><td>" + strings.Join(row, "</td><td>") + "</td></tr>\n")
	}
	return out.String() + "</tbody></table></div>"
}

func (l Listing) html() string {
	var lines []string
	for _, line := range l.lines() {
		lines = append(lines, line.element())
	}
	return "<pre>" + strings.Join(lines, "\n") + "</pre>"
}

func (f Fold) html() string {
	return "<details><summary>" + Text(f.Title).element() + "</summary>\n" + string(HTML(f.Blocks...)) + "</details>"
}
