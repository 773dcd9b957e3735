package schema

import (
	"iter"
	"maps"
	"slices"
)

// objects yields the wanted object fitted member by member, and then that object with members dropped, added
// or changed. A wanted text goes into the first member that takes one.
func (s *search) objects(b branch, wanted any, above []string) iter.Seq[any] {
	return func(yield func(any) bool) {
		given := asObject(wanted)
		if word, isText := wanted.(string); isText {
			given = s.placeWord(b, word)
		}
		members, whole := s.fitMembers(b, given, above)
		if !yield(members) || !whole {
			return
		}
		if s.withFewer(b, members, yield) && s.withOthers(b, members, above, yield) {
			s.withMore(b, members, above, yield)
		}
	}
}

func (s *search) placeWord(b branch, word string) object {
	takesText := func(member branch) bool {
		return member.choices == nil && (member.kind == "string" || member.kind == "")
	}
	for _, name := range b.names() {
		s.spent++
		if slices.ContainsFunc(s.target(s.memberSchemas(b, name)).branches, takesText) {
			return object{name: word}
		}
	}
	return nil
}

// objectDistance counts against a branch the required members that are missing, and the wanted ones that it
// refuses. A refused choice counts most, since that is how a union tells its branches apart.
func (s *search) objectDistance(b branch, wanted object) (distance int) {
	for _, name := range b.required() {
		if _, has := wanted[name]; !has {
			distance++
		}
	}
	for _, name := range namesIn(wanted) {
		member := s.target(s.memberSchemas(b, name))
		switch {
		case len(member.schemas) == 0:
			distance += 2
		case s.takes(member, wanted[name]):
		case len(member.branches) == 0:
			distance += 4
		case member.branches[0].choices != nil:
			distance += 16
		default:
			distance++
		}
	}
	return distance
}

// fitMembers drops the optional members that cannot be made valid. It reports false if a required one cannot.
func (s *search) fitMembers(b branch, wanted object, above []string) (members object, whole bool) {
	members, whole = object{}, true
	required := b.required()
	s.spent += len(required)
	for _, name := range required {
		want, given := wanted[name]
		value, found := s.fitPart(s.memberSchemas(b, name), want, given, above)
		members[name], whole = value, whole && found
	}
	least, most := b.counts("minProperties", "maxProperties")
	for _, name := range namesIn(wanted) {
		if _, has := members[name]; !has && len(members) < most {
			s.addMember(b, members, s.fitName(b, name, above), wanted[name], true, above)
		}
	}
	s.addDependents(b, members, above)
	if len(members) < least {
		for name := range s.spareNames(b, above) {
			s.addMember(b, members, name, nil, false, above)
			if len(members) >= min(least, maxMadeItems) {
				break
			}
		}
		s.addDependents(b, members, above)
	}
	return members, whole
}

// addMember reports false if the name is taken, or the member cannot be made valid.
func (s *search) addMember(b branch, members object, name string, wanted any, given bool, above []string) bool {
	if _, has := members[name]; has {
		return false
	}
	value, found := s.fitPart(s.memberSchemas(b, name), wanted, given, above)
	if found {
		members[name] = value
	}
	return found
}

// fitName returns the nearest name that "propertyNames" takes, or that a pattern does where no other is allowed.
func (s *search) fitName(b branch, name string, above []string) string {
	if schemas := b.all("propertyNames"); len(schemas) > 0 {
		fitted, _ := s.fit(s.target(schemas), name, above)
		name = wantedText(fitted)
	}
	if !slices.Contains(s.memberSchemas(b, name), any(false)) {
		return name
	}
	for other := range s.patternedNames(b, name) {
		return other
	}
	return name
}

// patternedNames yields names that hold the word and match one of "patternProperties".
func (s *search) patternedNames(b branch, word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, patterned := range b.all("patternProperties") {
			for _, expression := range namesIn(asObject(patterned)) {
				for name := range atMost(maxMisses, s.texts(branch{parts: []object{{"pattern": expression}}}, word)) {
					if s.isSpent() || s.matches(expression, name.(string)) && !yield(name.(string)) {
						return
					}
				}
			}
		}
	}
}

// spareNames yields the declared names, and then made-up ones.
func (s *search) spareNames(b branch, above []string) iter.Seq[string] {
	const word = "key"
	return func(yield func(string) bool) {
		rules := b.all("propertyNames")
		offer := func(name string) bool {
			s.spent++
			return !s.isSpent() && (!s.meetsAll(rules, name) || yield(name))
		}
		for _, name := range b.names() {
			if !offer(name) {
				return
			}
		}
		for name := range s.patternedNames(b, word) {
			if !offer(name) {
				return
			}
		}
		if slices.Contains(b.all("additionalProperties"), any(false)) {
			return
		}
		for value := range atMost(maxMadeItems, s.validValues(rules, word, above)) {
			if name, isText := value.(string); !isText || !offer(name) {
				return
			}
		}
	}
}

// addDependents adds the members that those present require, and the ones that those require in turn.
func (s *search) addDependents(b branch, members object, above []string) {
	rules := slices.Concat(b.all("dependentRequired"), b.all("dependencies"))
	for pending := namesIn(members); len(pending) > 0; pending = pending[1:] {
		for _, rule := range rules {
			for _, name := range texts(asObject(rule)[pending[0]]) {
				if s.addMember(b, members, name, nil, false, above) {
					pending = append(pending, name)
				}
			}
		}
	}
}

// withFewer yields the object without each optional member, and without them all. Like withOthers, it
// reports whether more are wanted.
func (s *search) withFewer(b branch, members object, yield func(any) bool) bool {
	bare := object{}
	for _, name := range b.required() {
		bare[name] = members[name]
	}
	for _, name := range slices.Backward(namesIn(members)) {
		if _, isRequired := bare[name]; isRequired {
			continue
		}
		fewer := maps.Clone(members)
		delete(fewer, name)
		if !yield(fewer) {
			return false
		}
	}
	return yield(bare)
}

// withOthers yields the object with a few other values for each member.
func (s *search) withOthers(b branch, members object, above []string, yield func(any) bool) bool {
	const few = 4
	for _, name := range namesIn(members) {
		if !s.withMember(b, members, name, few, above, yield) {
			return false
		}
	}
	return true
}

// withMore yields the object with each declared member that it lacks, and then with as many other values for
// one member as it takes to fill a list of distinct objects.
func (s *search) withMore(b branch, members object, above []string, yield func(any) bool) {
	names := b.names()
	if _, free := b.freeSchemas(); free || len(names) == 0 {
		names = append(names, s.fitName(b, "key", above))
	}
	for _, count := range []int{1, maxMadeItems} {
		for _, name := range names {
			if !s.withMember(b, members, name, count, above, yield) {
				return
			}
		}
	}
}

func (s *search) withMember(b branch, members object, name string, count int, above []string, yield func(any) bool) bool {
	for value := range atMost(count, s.validValues(s.memberSchemas(b, name), members[name], above)) {
		changed := maps.Clone(members)
		changed[name] = value
		s.addDependents(b, changed, above)
		if !yield(changed) {
			return false
		}
	}
	return !s.isSpent()
}

func atMost[T any](count int, values iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		left := count
		for value := range values {
			left--
			if !yield(value) || left == 0 {
				return
			}
		}
	}
}
