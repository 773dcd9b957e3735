//go:build e2e && long

package e2e_test

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchbot/benchbot/bench/result"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

var (
	mutantSeed    = flag.Uint64("seed", 1, "the seed that draws the mutants")
	mutantCount   = flag.Int("mutants", 10, "how many mutants to draw from each server")
	mutantServers = flag.String("servers", "memory,thinking,git,sqlite,tavily,prometheus",
		"the servers to mutate; time can be added")
	mutantHalf = flag.String("only", "", `"bot" or "peers", to leave out the other`)
)

const theBot = "bot"

// attempt is what the bot or a peer made of one mutant.
type attempt struct {
	server, finder     string
	caught, equivalent bool
	seconds            float64
	detail             string
}

// The bot catches a mutant when comparing it with the original is red. A peer catches it when it reports a fault that
// it does not report on the original. Everything runs one at a time, so that the times can be compared.
func TestMutantsAreCaught(t *testing.T) {
	if !slices.Contains([]string{"", theBot, "peers"}, *mutantHalf) {
		t.Fatalf(`-only is %q; want "bot" or "peers"`, *mutantHalf)
	}
	servers := strings.Split(*mutantServers, ",")
	var attempts []attempt
	for _, server := range servers {
		attempts = append(attempts, tryMutants(t, server)...)
	}
	local, wrapping := splitServers(servers)
	checkRates(t, "local servers", local, attempts)
	checkRates(t, "wrappers", wrapping, attempts)
}

// checkRates prints the rates on one kind of server, and holds the bot to its targets on those alone.
func checkRates(t *testing.T, kind string, servers []string, attempts []attempt) {
	if len(servers) == 0 {
		return
	}
	printRates(t.Output(), "Every mutant of "+kind, servers, attempts)
	// As usual in mutation testing, the score leaves out the mutants that nothing could catch.
	attempts = slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return a.equivalent })
	printRates(t.Output(), "Not equivalent", servers, attempts)

	bot := tally(attempts, theBot, servers...)
	if 5*bot.caught < 4*bot.tried {
		t.Errorf("in %s, the bot caught %d of %d; want at least 80%%", kind, bot.caught, bot.tried)
	}
	for _, p := range peers {
		if theirs := tally(attempts, p.name, servers...); bot.tried > 0 && bot.caught < 2*theirs.caught {
			t.Errorf("in %s, the bot caught %d and %s %d; want at least twice as many", kind, bot.caught, p.name, theirs.caught)
		}
	}
}

// tryMutants prints each mutant of one server, and who caught it. Each is a subtest, such as git-3.
func tryMutants(t *testing.T, server string) (attempts []attempt) {
	mutants := drawMutants(t, server, *mutantSeed, *mutantCount)
	repo := newAnyServerRepo(t, server, "")
	original := repo.commitRelease(t, anyServers[server].newest)
	finders := newFinders(t, repo, original)
	for i, m := range mutants {
		t.Run(fmt.Sprintf("%s-%d", server, i+1), func(t *testing.T) {
			repo.Git("reset", "--quiet", "--hard", original)
			repo.Write("server/"+m.file, m.source())
			repo.Commit("Mutate a line")
			fmt.Fprintf(t.Output(), "%s:%d (%s)\n- %s\n+ %s\n", m.file, m.Line, m.Operator,
				strings.TrimSpace(m.original[m.Line-1]), strings.TrimSpace(m.Text))
			why := m.whyEquivalent(t, server)
			if why != "" {
				fmt.Fprintln(t.Output(), "equivalent:", why)
			}
			for _, find := range finders {
				a := find(t)
				a.server = server
				a.equivalent = why != ""
				if a.caught && a.equivalent && a.finder == theBot {
					t.Error("either this is a false alarm, or the mutant is not equivalent")
				}
				attempts = append(attempts, a)
				outcome := "missed"
				if a.caught {
					outcome = "CAUGHT"
				}
				fmt.Fprintf(t.Output(), "%-10s %s %5.1f s  %.200s\n", a.finder, outcome, a.seconds, a.detail)
			}
		})
	}
	return attempts
}

// finder tries the mutant that is the repository's last commit.
type finder func(t *testing.T) attempt

// newFinders runs the bot and the peers on the original, which must be the repository's last commit.
func newFinders(t *testing.T, repo anyServerRepo, original string) (finders []finder) {
	if *mutantHalf != "peers" {
		finders = append(finders, newBotFinder(t, repo, original))
	}
	if *mutantHalf != theBot {
		for _, p := range peers {
			finders = append(finders, newPeerFinder(t, repo, p))
		}
	}
	return finders
}

func newBotFinder(t *testing.T, repo anyServerRepo, original string) finder {
	testbot.Binary(t) // or the first time would include the build
	if control := repo.compare(t, original, original); control.red() {
		t.Errorf("%s is red against itself, so its catches prove nothing: %s", repo.name, control.describe())
	}
	return func(t *testing.T) attempt {
		began := time.Now()
		report := repo.compare(t, original, "HEAD")
		detail := string(report.Verdict) + " " + strings.Join(report.worse(), " ")
		if changed := casesFlagged(result.Changed, report.Report); !report.red() && len(changed) > 0 {
			detail += "but changed: " + strings.Join(changed, " ")
		}
		return attempt{finder: theBot, caught: report.red(), seconds: time.Since(began).Seconds(), detail: detail}
	}
}

func casesFlagged(code result.FlagCode, report *result.Report) (names []string) {
	for _, cell := range report.Cells {
		if slices.ContainsFunc(cell.Flags, func(flag result.Flag) bool { return flag.Code == code }) {
			names = append(names, cell.Case)
		}
	}
	return names
}

func newPeerFinder(t *testing.T, repo anyServerRepo, p peer) finder {
	onOriginal := gjson.ParseBytes(p.run(t, repo).Report)
	tools := len(onOriginal.Get(p.tools).Array())
	if tools == 0 {
		t.Fatalf("%s called no tool of %s: %s", p.name, repo.name, onOriginal.Raw)
	}
	known := p.findings(onOriginal)
	t.Logf("%s reports %d faults in the %d tools of %s as published", p.name, len(known), tools, repo.name)
	return func(t *testing.T) attempt {
		run := p.run(t, repo)
		found := p.findings(gjson.ParseBytes(run.Report))
		found = slices.DeleteFunc(found, func(finding string) bool { return slices.Contains(known, finding) })
		return attempt{finder: p.name, caught: len(found) > 0, seconds: run.Seconds, detail: strings.Join(found, "; ")}
	}
}

// rate sums attempts.
type rate struct {
	caught, tried int
	seconds       float64
}

func tally(attempts []attempt, finder string, servers ...string) (sum rate) {
	for _, a := range attempts {
		if a.finder != finder || !slices.Contains(servers, a.server) {
			continue
		}
		sum.tried++
		sum.seconds += a.seconds
		if a.caught {
			sum.caught++
		}
	}
	return sum
}

// printRates prints a row for the bot and for each peer that ran.
func printRates(out io.Writer, title string, servers []string, attempts []attempt) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "%s\t%s\tall\trate\ttime\tfor a mutant\n", title, strings.Join(servers, "\t"))
	finders := []string{theBot}
	for _, p := range peers {
		finders = append(finders, p.name)
	}
	for _, finder := range finders {
		all := tally(attempts, finder, servers...)
		if all.tried == 0 {
			continue
		}
		fmt.Fprint(table, finder)
		for _, server := range servers {
			one := tally(attempts, finder, server)
			fmt.Fprintf(table, "\t%d of %d", one.caught, one.tried)
		}
		tried := float64(all.tried)
		fmt.Fprintf(table, "\t%d of %d\t%.0f%%\t%.0f s\t%.1f s\n",
			all.caught, all.tried, 100*float64(all.caught)/tried, all.seconds, all.seconds/tried)
	}
}
