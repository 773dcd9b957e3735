package upstream

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/planted"
	"github.com/benchbot/benchbot/internal/plainjson"
)

// Filling says how a shape becomes a reply.
type Filling struct {
	// Salt fixes the planted values, together with each one's path.
	Salt string
	// Arguments are the call's values by name, for the fields that repeat one.
	Arguments map[string]any
	// Twist, if set, changes each part's usual value. It may return Omitted.
	Twist func(s *Shape, usual any) any
	// Items and InnerItems are the lengths of the outer lists and of those within them, if not the usual ones.
	Items, InnerItems *int
	// Paging has the reply say that there is another page, at NextPage. Failing has it tell of an error.
	Paging, Failing bool
	NextPage        string
	// Adding names a field that it has, though a plain reply does not.
	Adding string

	// mark, if set, gives what the spy needs to watch an object. Whatever is not frozen is then left to the spy.
	mark func(*Shape) any
}

// Changing is the filling in which those parts get what the function makes of their usual values.
func Changing(parts []Part, change func(usual any) any) Filling {
	shapes := map[*Shape]bool{}
	for _, part := range parts {
		shapes[part.Shape] = true
	}
	return Filling{Twist: func(s *Shape, usual any) any {
		if shapes[s] {
			return change(usual)
		}
		return usual
	}}
}

// Omitted is the value of a part that is left out.
type Omitted struct{}

// Given is a plain value in a reply.
type Given struct {
	Path, Name string
	Value      any
	// Word is in the value and nowhere else, if the value has such a part.
	Word string
	// IsFiller says that no API need have the field, since the tool never asks for it.
	IsFiller bool
	// IsSignal says that it tells of an error or of another page.
	IsSignal bool
	// IsSpelledOut says that the config gives it.
	IsSpelledOut bool
	IsInList     bool

	shape *Shape
}

// Two items show whether a tool keeps records apart. Lists that lie deeper have one, or a reply would grow without bound.
const (
	usualItems = 2
	outerLists = 2
	// A schema may ask for more.
	mostRequiredItems = 10
)

const markKey = "__benchbot__"

// filler fills one reply.
type filler struct {
	Filling
	given []Given
}

// spot is where a part stands in a reply.
type spot struct {
	path  string
	lists int
	// isPassedOver says that it is in an item before the last, which must not match what a tool looks up.
	isPassedOver bool
	inSignal     bool
}

// Fill returns the reply, and the values in it that the shape's own side may show.
func (s *Shape) Fill(how Filling) (any, []Given) {
	f := &filler{Filling: how}
	value := f.fill(s, spot{})
	if value == (Omitted{}) {
		value = map[string]any{}
	}
	if text, isText := value.(string); isText { // which would be sent as it stands
		value = plainjson.Text(text)
	}
	return value, f.given
}

func (f *filler) fill(s *Shape, at spot) any {
	isSignal := f.Paging && isPagingName(s.Name) || f.Failing && isErrorName(s.Name)
	at.inSignal = at.inSignal || isSignal
	if s.silence != spoken && !at.inSignal && (f.Adding == "" || s.Name != f.Adding) {
		return s.silent()
	}
	if f.mark != nil && !s.isFrozen && !s.isSure && s.kind == unknown && at.path != "" {
		return Omitted{}
	}
	var value any
	before := len(f.given)
	switch s.Kind() {
	case Object:
		value = f.object(s, at)
	case List:
		value = f.list(s, at)
	default:
		value = f.scalar(s, at)
	}
	if s.form != nil && (!s.IsContainer() || len(s.form.Enum) > 0) {
		value = s.form.Fit(value)
	}
	if f.Twist != nil && !s.isForeign {
		value = f.Twist(s, value)
	}
	text, _ := value.(string)
	switch {
	case value == nil, value == Omitted{}, s.isForeign:
		f.given = f.given[:before]
	case !s.IsContainer():
		given := Given{Path: at.path, Name: s.Name, Value: value, IsFiller: !s.isRead && !s.isReal, IsSignal: at.inSignal, shape: s}
		given.IsSpelledOut, given.IsInList = s.isSpelledOut, at.lists > 0
		if word := planted.Word(f.draw(at)); strings.Contains(text, word) || s.format == encoded && text == encode(word) {
			given.Word = word
		}
		f.given = append(f.given, given)
	}
	return value
}

func (s *Shape) silent() any {
	switch s.silence {
	case leftOut:
		return Omitted{}
	case null:
		return nil
	}
	zero := map[Kind]any{Text: "", Number: 0.0, Flag: false, List: []any{}, Object: map[string]any{}}[s.Kind()]
	if s.form != nil {
		return s.form.Fit(zero)
	}
	return zero
}

func (f *filler) object(s *Shape, at spot) any {
	object := map[string]any{}
	for _, part := range s.parts {
		below := at
		below.path = strings.TrimPrefix(at.path+"."+part.Name, ".")
		if value := f.fill(part, below); value != (Omitted{}) {
			object[part.Name] = value
		}
	}
	if f.mark != nil {
		object[markKey] = f.mark(s)
	}
	return object
}

func (f *filler) length(at spot) int {
	switch {
	case f.Items != nil && at.lists == 0:
		return *f.Items
	case f.InnerItems != nil && at.lists > 0:
		return *f.InnerItems
	case at.lists < outerLists && !at.inSignal:
		return usualItems
	}
	return 1
}

func (f *filler) list(s *Shape, at spot) any {
	items := s.parts
	if s.kind == unknown {
		items = []*Shape{{Name: s.Name, isItem: true, isFrozen: true, isRead: s.isRead, isForeign: s.isForeign}}
	}
	length := f.length(at)
	if s.isSpelledOut && length > 0 || len(items) == 0 {
		length = len(items)
	}
	if s.form != nil && s.form.Type == "array" {
		fitted, _ := s.form.Fit(make([]any, length)).([]any)
		length = min(len(fitted), max(length, mostRequiredItems))
	}
	list := []any{}
	for i := range length {
		below := at
		below.path = strings.TrimPrefix(at.path+"."+strconv.Itoa(i), ".")
		below.lists, below.isPassedOver = at.lists+1, at.isPassedOver || i < length-1
		item := items[i%len(items)]
		value := f.fill(item, below)
		if value == (Omitted{}) && f.mark != nil { // the spy has no field to stand in for
			value = map[string]any{markKey: f.mark(item)}
		}
		if value != (Omitted{}) {
			list = append(list, value)
		}
	}
	return list
}

// draw is planted.Draw for the many values of a reply, at a fraction of its cost.
func (f *filler) draw(at spot) uint64 {
	sum := sha256.Sum256([]byte(f.Salt + " " + at.path))
	return binary.BigEndian.Uint64(sum[:])
}

func (f *filler) scalar(s *Shape, at spot) any {
	if argument, found := f.Arguments[s.echo]; found && !at.isPassedOver {
		return argument
	}
	switch kind := s.Kind(); {
	case kind == Flag && at.inSignal:
		return true
	case kind == Flag && (f.Failing && saysSuccess(s.Name) || f.Paging && endsWith(s.Name, "last done")):
		return false
	case s.value != nil && (!at.inSignal || !isErrorName(s.Name) && !isPagingName(s.Name)):
		return s.value
	case kind == Flag:
		return isTrueAtFirst(s.Name)
	case kind == Number:
		return f.number(s, at)
	}
	return f.text(s, at)
}

// timeAt gives a whole minute, late in a day, so that a shift of zone changes the date.
func (f *filler) timeAt(at spot) time.Time {
	const days = 2400
	return time.Date(2031, 1, 1+int(f.draw(at)%days), 23, 40, 0, 0, time.UTC)
}

func (f *filler) number(s *Shape, at spot) float64 {
	const least, span = 101, 898
	items := f.length(spot{})
	if f.Paging {
		items *= 2
	}
	if usual, found := usualNumber(s.Name, items); found && (at.lists == 0 || !endsWith(s.Name, "total count")) {
		if f.Paging && endsWith(s.Name, "pages") {
			return usual + 1
		}
		return usual
	}
	if cmp.Or(s.format, formatByName(s.Name)) == moment {
		return float64(f.timeAt(at).Unix())
	}
	return float64(least + f.draw(at)%span)
}

func (f *filler) text(s *Shape, at spot) string {
	word := planted.Word(f.draw(at))
	switch cmp.Or(s.format, formatByName(s.Name)) {
	case moment:
		return f.timeAt(at).Format(time.RFC3339)
	case day:
		return f.timeAt(at).Format(time.DateOnly)
	case address:
		if at.inSignal && f.NextPage != "" {
			return f.NextPage + "?cursor=" + word
		}
		return "https://" + word + ".example/page"
	case email:
		return word + "@mail.example"
	case encoded:
		return encode(word)
	case uuid:
		return fmt.Sprintf("%08x-1111-4111-8111-111111111111", uint32(f.draw(at)))
	}
	return word
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
