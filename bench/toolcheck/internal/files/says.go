package files

import (
	"slices"
	"strings"
	"unicode"

	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/lazy"
)

func isFiller(word string) bool { return strings.Trim(word, fixtures.FillerLetters) == "" }

// plant notes a text's words as ours, so that a tool which repeats them has said nothing.
func (s *scene) plant(text string) {
	const most = 200_000 // longer texts go on with filler
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text[:min(len(text), most)], isBreak) {
		if !isFiller(word) {
			s.planted[strings.ToLower(word)] = true
		}
	}
}

func (s *scene) remarks(a answer) []string {
	return a.Remarks(func(word string) bool { return s.planted[word] || word == caseFolder[1:] || isFiller(word) })
}

// usual is how a tool answers an ordinary call.
type usual struct {
	remarks []string
	// chance is how many of its words differ between two such calls, as random ids do.
	chance  int
	isError bool
}

// usually learns how the scene's tool answers a call. It makes the call twice, on files of its own each time.
func (s *scene) usually(name string, call func(*scene) answer) usual {
	once := func(s *scene) usual {
		got := call(s)
		return usual{remarks: s.remarks(got), isError: got.reply.IsError}
	}
	first, second := control(s, name, once), control(s, name+" again", once)
	first.chance = len(without(second.remarks, first.remarks))
	return first
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

// saysMore reports whether an answer is an error, or has words, that the usual one lacks.
// A constant footer therefore says nothing, and no wording is expected.
func (s *scene) saysMore(a answer, than usual) bool {
	return a.reply.IsError && !than.isError || s.saysOther(a, than)
}

var rawException = lazy.Pattern(`Traceback \(most recent|\b(?:Unicode\w+|Type|Attribute|Index|Key|Reference|Recursion|Range)Error\b|` +
	`codec can't (?:de|en)code|\bpanic(?:ked at|:)|\bat \S+ \(\S+:\d+:\d+\)|Cannot read propert|NullPointerException`)

// showsException finds a crash that was passed on as a message. It tells a model nothing that it can act on.
func showsException(a answer) problem {
	return unless(!rawException().MatchString(a.Text()), "it shows a raw exception: "+a.summary())
}

// expectNoError checks that the answer to a call that should work is not marked as an error.
func (s *scene) expectNoError(got answer) {
	s.expect(noError, unless(!got.reply.IsError, got.summary()))
}

// expectMarked checks that the answer to a call that cannot work is marked as an error.
func (s *scene) expectMarked(got answer) {
	s.expect(markedError, unless(got.reply.IsError, "the result is not marked as an error"))
}

// expectFailure checks the answer to a call that cannot work. Usual is the answer that it must not be taken for.
func (s *scene) expectFailure(got answer, than usual, takenFor string) {
	s.expect(saysSo, unless(s.saysMore(got, than), "it looks like "+takenFor+": "+got.summary()))
	s.expectMarked(got)
	s.expect(noDebris, showsException(got))
}

// saysOther reports whether an answer has words that the answer to a call with another cause lacks.
func (s *scene) saysOther(a answer, than usual) bool {
	return len(without(s.remarks(a), than.remarks)) > than.chance
}

func (s *scene) expectApart(got answer, other usual, cause string) {
	s.expect(tellsApart, unless(s.saysOther(got, other), "it reads as it does for "+cause+": "+got.summary()))
}

var moreRemains = lazy.Pattern(`(?i)truncated=true|(?:has.?more|more|partial|incomplete)=true|\b[1-9]\d* (?:more|remaining)|` +
	`\b(?:is|was|output|results?) truncated|\[truncated|to continue|continue (?:with|from|at)|next.?(?:offset|line|start)\W{1,3}\d`)

// claimsMore finds a claim that more remains, in an answer that reached the end. A remark that every answer has is none.
func (s *scene) claimsMore(got answer, complete usual) problem {
	claim := moreRemains().FindString(got.Text())
	return unless(claim == "" || !s.saysMore(got, complete), "nothing is left out, but the result says "+quote(claim))
}
