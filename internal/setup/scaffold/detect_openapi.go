package scaffold

import (
	"slices"

	"github.com/benchbot/benchbot/internal/lazy"
)

// A description's version is looked for in this much of a file's start, unless the file's name promises one.
const openAPIHeadBytes = 4 << 10

var (
	openAPIVersion = lazy.Pattern(`(?m)(^|")(openapi|swagger)["']?\s*:\s*["']?[23]\.\d`)
	openAPIName    = lazy.Pattern(`(?i)openapi|swagger`)
	exampleFolder  = lazy.Pattern(`(^|/)(examples?|samples?)/`)
)

// findOpenAPI returns the description of an API that lies nearest to the root of the server's project, or else one
// elsewhere that is in no other server's project. It returns "" if there is none that loads.
func (s *server) findOpenAPI(t tree, all []*server, loads func(file string) bool) string {
	var own, shared []string
	for _, file := range t.documents {
		isOthers := func(other *server) bool { return within(other.project, file) && !within(other.project, s.project) }
		switch {
		case exampleFolder().MatchString(file) || slices.ContainsFunc(all, isOthers):
		case within(s.project, file):
			own = append(own, file)
		default:
			shared = append(shared, file)
		}
	}
	for _, file := range slices.Concat(own, shared) {
		isLikely := openAPIName().MatchString(file) || openAPIVersion().MatchString(t.readHead(file, openAPIHeadBytes))
		if isLikely && loads(file) {
			return file
		}
	}
	return ""
}
