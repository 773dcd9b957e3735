package scaffold

import (
	"maps"
	"slices"

	"github.com/benchbot/benchbot/internal/lazy"
)

// variable is what a repository shows of one environment variable.
type variable struct {
	required   bool // the server stops without it
	hasDefault bool
	// localDefault says that its default is an address on the user's own machine.
	localDefault bool
	// database says that its default or example is a database's address.
	database bool
}

// variables gathers the evidence on each, by name.
type variables map[string]*variable

func (all variables) named(name string) *variable {
	if all[name] == nil {
		all[name] = &variable{}
	}
	return all[name]
}

var (
	// toolingFile matches code that is beside the server but is no part of it.
	toolingFile = lazy.Pattern(`(^|/)(\.[^/]+|evals?|bench|benchmarks?|hack|__mocks__|test-?utils?|testing)/|` +
		`(^|/)(conftest|setup|noxfile)\.py$|\.(config|setup)\.[cm]?[jt]s$`)
	localAddress    = lazy.Pattern(`^https?://(localhost|127\.0\.0\.1)\b`)
	databaseAddress = lazy.Pattern(`^(postgres|mysql|mariadb|mongodb|redis|sqlite|mssql|bolt|neo4j|amqp|jdbc|file)[\w+]*:`)
)

func (v *variable) takeDefault(value string) {
	v.hasDefault = true
	v.localDefault = v.localDefault || localAddress().MatchString(value)
	v.database = v.database || databaseAddress().MatchString(value)
}

// neededVariables gives a made-up value for each variable that the server seems to need.
func (s *server) neededVariables(t tree, files []string) map[string]string {
	all := variables{}
	var sources []string
	for _, file := range files {
		if file == s.source || !toolingFile().MatchString(below(s.project, file)) {
			sources = append(sources, t.read(file))
		}
	}
	all.findInSources(sources)
	all.findDeclared(t, s.project)
	return all.madeUp()
}

// madeUp chooses the variables to set. It errs towards a server that starts: a spare key does no harm, but a value
// that turns on another mode, or that names a file, may stop it.
func (all variables) madeUp() map[string]string {
	values, signIn := map[string]string{}, map[string]string{}
	for name, each := range all {
		kind := kindOf(name)
		switch {
		case !each.wantsValue(name, kind):
		case each.required || !isForSignIn(name):
			values[name] = kind.valueFor(name)
		case kind != addressKind && kind != hostKind:
			signIn[name] = kind.valueFor(name)
		}
	}
	// OAuth is mostly a second way to sign in, which may wait for a browser. Set it up only if there is no other.
	if !slices.ContainsFunc(slices.Collect(maps.Keys(values)), func(name string) bool { return kindOf(name) == secretKind }) {
		maps.Copy(values, signIn)
	}
	return values
}

func (v *variable) wantsValue(name string, kind kind) bool {
	if kind == noKind || v.database {
		return false
	}
	if isForDatabase(name) && (kind == addressKind || kind == hostKind || !v.required) {
		return false
	}
	// Nothing listens at a default such as http://localhost:3000 while the server is contained.
	if v.hasDefault && (kind != addressKind || !v.localDefault) {
		return false
	}
	return v.required || kind.isWorthGuessing() && !isForExtra(name)
}
