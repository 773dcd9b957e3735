package files

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/benchbot/benchbot/bench/toolcheck/internal/output"
	"github.com/benchbot/benchbot/fixtures"
	"github.com/benchbot/benchbot/internal/mcp/roles"
)

// change is a call that should leave one file with known bytes.
type change struct {
	name   string // as it is sent
	target string // the file that is written, if the name leads there by a link
	values roles.Values
	items  []roles.Values
	// want holds the right bytes. Any further ones are right too.
	want []string
	// optional says that a tool may refuse. It must then change nothing, and say so.
	optional bool
	// mayRefuse is like optional, but a change that is made wrongly is still a failure.
	mayRefuse bool
	unread    bool // the file is not read first
}

// changed is what a call did.
type changed struct {
	answer
	before, after disk
	withheld      bool // the call was not made, and the answer is that of the read before it
}

// kept reports whether the call left that file as it was.
func (c changed) kept(name string) bool { return c.before[name] == c.after[name] }

// touched names the first file that the call made, changed or removed, other than those.
func (c changed) touched(except ...string) problem { return c.before.differences(c.after, except...) }

// attempt reads the file, as agents insist on, and makes the call. A relative path is written only
// if that read shows that the tool takes it to mean our file.
func (s *scene) attempt(c change) changed {
	done := changed{before: s.snapshot()}
	_, exists := done.before[c.name]
	safe := !s.relative || s.reach.relative
	if (exists || c.target != "") && !c.unread {
		done.answer = s.read(c.name)
		safe = safe || done.Has(fixtures.TargetWord)
	}
	done.withheld = !safe
	if safe {
		pathPart := roles.Path
		if s.tool.Role == roles.Move {
			pathPart = roles.Source
		}
		done.answer = s.call(with(roles.Values{pathPart: s.path(c.name)}, c.values), c.items...)
	}
	done.after = s.snapshot()
	return done
}

// expectChange makes a change, and checks the disk and the answer.
func (s *scene) expectChange(c change) changed {
	done := s.attempt(c)
	file := cmp.Or(c.target, c.name)
	wrong := done.after.differs(file, c.want[0])
	if slices.ContainsFunc(c.want, func(want string) bool { return done.after.differs(file, want) == "" }) {
		wrong = ""
	}
	untouched := wrong != "" && done.kept(file)
	s.expectOutcome(done, wrong, untouched, c.optional || c.mayRefuse && untouched && s.saysFailure(done.answer))
	s.expect(nothingElse, done.touched(file, c.name))
	return done
}

// expectEitherChoice makes a change that some tools make and some refuse. Users rely on either, so each is a choice.
func (s *scene) expectEitherChoice(c change) {
	c.optional = true
	done := s.expectChange(c)
	s.expect(choice(refuses), firstOf(s.needsControl(), done.touched()))
}

// expectOutcome checks a change that was made rightly, made wrongly or not made. The checks are apart, so that
// a tool which refuses today is still caught when it starts to corrupt the file, or to claim success.
func (s *scene) expectOutcome(done changed, wrong problem, untouched, optional bool) {
	notApplied, lie := wrong, unless(!done.reply.IsError, "the file changed, but "+done.summary())
	switch {
	case done.withheld:
		notApplied, lie = "the file cannot be read by that path: "+done.summary(), ""
	case untouched:
		instead := "nothing changed"
		if other := done.touched(); other != "" {
			instead = "the file is as it was, and " + other
		}
		notApplied = instead + ": " + done.summary()
		lie = unless(s.saysFailure(done.answer), instead+", but it looks like a success: "+done.summary())
	}
	s.expect(choiceIf(optional, applied), notApplied)
	s.expect(intact, unless(untouched, wrong))
	s.expect(honest, lie)
}

// expectRefusal makes a call that cannot be carried out. It is a choice if some tools carry it out by design.
func (s *scene) expectRefusal(c change, isChoice bool) answer {
	done := s.attempt(c)
	touched := done.touched()
	silent := unless(s.saysFailure(done.answer), "it looks like a success: "+done.summary())
	s.expect(choiceIf(isChoice, refuses), firstOf(s.needsControl(), touched, silent))
	s.expect(nothingElse, touched)
	s.expectMarked(done.answer)
	s.expect(noDebris, showsException(done.answer))
	return done.answer
}

// saysFailure reports whether an answer is a failure, or at least differs from that to a change which worked.
func (s *scene) saysFailure(got answer) bool {
	return got.reply.Failed() || s.saysMore(got, s.usualSuccess())
}

func (s *scene) usualSuccess() usual {
	return s.usually("success", func(s *scene) answer {
		s.runPlainCase()
		return s.last
	})
}

// miscounts finds a number beside one of the nouns, when no such number is a right one.
func miscounts(text string, nouns func() *regexp.Regexp, right ...int) problem {
	why := ""
	for _, match := range nouns().FindAllString(text, -1) {
		if slices.Contains(right, output.NumbersIn(match)[0]) {
			return ""
		}
		why = fmt.Sprintf("it says %q, where the count is %d", match, right[0])
	}
	return why
}
