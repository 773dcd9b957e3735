package scaffold

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
	"github.com/benchbot/benchbot/internal/lists"
)

// server is a guess at an MCP server.
type server struct {
	name     string // unique in the repository, and fit for a file's name
	language string
	source   string   // the file that gave it away
	project  string   // the folder of its go.mod, package.json or the like
	home     string   // the folder of its own code, where several servers share a project
	build    []string // shell commands, each run from the root
	command  string   // without its arguments
	env      map[string]string
	// library is true when nothing says that it is run, and another package of the repository depends on it.
	library bool

	readsFiles bool
	http       *httpServer       // nil for stdio
	madeUp     map[string]string // a value for each variable that it needs
	openAPI    string            // the file that describes the API that it wraps
}

// allServers stands for every name.
const allServers = "all"

// handWritten matches a server that speaks the protocol with no SDK.
const handWritten = `["']tools/list["']`

// languages says how to find a server in each.
var languages = []struct {
	files func() *regexp.Regexp
	sdk   string // matches a file that makes a server with an SDK
	// serverAt returns the server that the file belongs to, or nil.
	serverAt func(t tree, source string) *server
}{
	{goFile, goServes, goServerAt},
	{nodeFile, nodeServes, nodeServerAt},
	{pythonFile, pythonServes, pythonServerAt},
}

// detectServers returns the repository's servers, the likeliest first.
func detectServers(t tree) []*server {
	var all, withSDK []*server
	for _, language := range languages {
		sdk := regexp.MustCompile(language.sdk)
		var found []*server
		for _, source := range onePerFolder(t.grep(language.files(), regexp.MustCompile(language.sdk+"|"+handWritten))) {
			each := language.serverAt(t, source)
			if each == nil || slices.ContainsFunc(found, each.isPartOf) {
				continue
			}
			found = append(found, each)
			if sdk.MatchString(t.read(source)) {
				withSDK = append(withSDK, each)
			}
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b *server) int { return remoteness(a.source) - remoteness(b.source) })
	// Beside a better guess, these are more likely an example, a library and a client.
	if len(all) > 0 && sideShow().MatchString(all[0].source) {
		all = all[:1]
	}
	all = prefer(all, func(s *server) bool { return !sideShow().MatchString(s.source) })
	all = prefer(all, func(s *server) bool { return !s.library })
	all = prefer(all, func(s *server) bool { return s == all[0] || slices.Contains(withSDK, s) })

	for _, each := range all {
		files := each.ownFiles(t, all)
		code := strings.Join(lists.Keys(files, t.read), "\n")
		each.madeUp = each.neededVariables(t, files)
		each.readsFiles, each.http = offersFileTools(code), detectHTTP(code)
	}
	nameServers(all)
	// Of equally likely servers, one with file tools has the most to measure.
	if i := slices.IndexFunc(all, func(s *server) bool { return s.readsFiles }); i > 0 && all[0].project != "." {
		all = slices.Concat(all[i:i+1], all[:i], all[i+1:])
	}
	return all
}

// prefer returns the servers that are wanted, or all of them if none is.
func prefer(servers []*server, wanted func(*server) bool) []*server {
	kept := slices.DeleteFunc(slices.Clone(servers), func(s *server) bool { return !wanted(s) })
	if len(kept) == 0 {
		return servers
	}
	return kept
}

// onePerFolder keeps each folder's likeliest file. The nearest to the root come first, and of those the likeliest.
func onePerFolder(files []string) []string {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(remoteness(a)-remoteness(b), unlikeliness(a)-unlikeliness(b))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		again := seen[path.Dir(file)]
		seen[path.Dir(file)] = true
		return again
	})
}

// isPartOf reports whether s is just another file of a server that was found nearer the root.
func (s *server) isPartOf(other *server) bool {
	if s.project != other.project {
		return false
	}
	// Each Go program is a package of its own, wherever it lies.
	if s.language == "Go" {
		return s.home == other.home
	}
	return s.command == other.command || within(other.home, s.home)
}

// ownFiles lists the source files of the server's project, less those of examples and of other servers.
func (s *server) ownFiles(t tree, all []*server) (files []string) {
	for _, file := range t.paths {
		isOthers := func(other *server) bool { return within(other.home, file) && !within(other.home, s.home) }
		isAside := sideShow().MatchString(file) && !sideShow().MatchString(s.source)
		if within(s.project, file) && sameLanguage(file, s.source) && !isAside && !slices.ContainsFunc(all, isOthers) {
			files = append(files, file)
		}
	}
	return files
}

func sameLanguage(a, b string) bool {
	return path.Ext(a) == path.Ext(b) || nodeFile().MatchString(a) && nodeFile().MatchString(b)
}

var notInName = lazy.Pattern(`[^a-z0-9]+`)

// nameServers names each server after its folder, or after that folder's whole path where the names would collide.
func nameServers(all []*server) {
	asName := func(text string) string {
		return cmp.Or(strings.Trim(notInName().ReplaceAllString(strings.ToLower(text), "-"), "-"), "main")
	}
	folders, uses := map[*server]string{}, map[string]int{}
	for _, s := range all {
		folders[s] = s.project
		if slices.ContainsFunc(all, func(other *server) bool { return other != s && other.project == s.project }) {
			folders[s] = s.home
		}
		uses[asName(path.Base(folders[s]))]++
	}
	// The last two are the names of workflows.
	taken := map[string]bool{allServers: true, "fork": true, "sweep": true}
	for _, s := range all {
		s.name = asName(path.Base(folders[s]))
		if uses[s.name] > 1 {
			s.name = asName(folders[s])
		}
		for taken[s.name] {
			s.name += "-server"
		}
		taken[s.name] = true
	}
}
