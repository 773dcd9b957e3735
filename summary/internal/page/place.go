package page

import "fmt"

// Place is a spot in a page that a link can lead to. Its name is a number, so it holds no hostile text.
type Place int

func (p Place) id() string { return fmt.Sprintf("place-%d", p) }

// Link returns text that leads to the place, in Markdown and in HTML.
func (p Place) Link(text string) Span {
	return Span{text: text, url: "#" + p.id(), anchor: "#" + p.id()}
}

func (p Place) markdown(room int) string { return ifFits(`<a name="`+p.id()+`"></a>`, room) }
func (p Place) terminal(bool) string     { return "" }
func (p Place) html() string             { return `<div id="` + p.id() + `"></div>` }
