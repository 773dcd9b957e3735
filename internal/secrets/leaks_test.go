package secrets_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/testing/fakeagent"
	"github.com/benchbot/benchbot/internal/testing/fakegithub"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
	"github.com/benchbot/benchbot/internal/testing/fakeprovider"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

var seeds = flag.Uint64("seeds", 1, "how many times to try each way in which text arrives")

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	fakeagent.RunIfAsked()
	os.Exit(m.Run())
}

type object = map[string]any

// leak is a pull request whose head gives away every secret that it was handed.
type leak struct {
	*testing.T
	secrets []string
	// texts has one for each secret: a filler of some length, and then that secret again and again, so that any cut meets it.
	texts []string
	// outside is a folder that the subject may read, and the bot has no reason to.
	outside string

	config  object
	start   [2]string // the script $REV/start, on base and on head
	command string    // what follows /bench
	form    object    // or else the inputs of a sweep
}

func newLeak(t *testing.T, seed uint64) *leak {
	l := &leak{T: t, outside: t.TempDir(), config: object{}}
	random := rand.New(rand.NewPCG(seed, uint64(len(t.Name()))))
	for i := range 6 {
		secret := randomSecret(random)
		size := []int{300, 2000, 9000}[i%3]
		l.secrets = append(l.secrets, secret)
		l.texts = append(l.texts, strings.Repeat("=", random.IntN(200))+strings.Repeat(secret+";", 1+size/len(secret)))
		l.write(fmt.Sprint(i), l.texts[i])
		l.write(fmt.Sprint(i, ".json"), encode(l.texts[i]))
	}
	l.write("all", strings.Join(l.texts, "\n"))
	return l
}

func (l *leak) write(name, text string) {
	if err := os.WriteFile(filepath.Join(l.outside, name), []byte(text), 0o644); err != nil {
		l.Fatal(err)
	}
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// serve gives head a server that shows each text in a result, an error, a description, a stray line and a file.
func (l *leak) serve(section object, overHTTP bool, wrapper string) {
	specs := [2]fakemcp.Spec{{HTTP: overHTTP}, {HTTP: overHTTP}}
	var scripts []object
	for i, text := range l.texts {
		name := fmt.Sprint("tool_", i)
		declaration := object{"name": name, "inputSchema": object{"type": "object"}}
		specs[0].Tools = append(specs[0].Tools, fakemcp.Tool{Declaration: encode(declaration)})
		declaration["description"] = text
		reply := object{"content": []object{{"type": "text", "text": text}}, "isError": i%3 == 0}
		if i%3 == 1 {
			reply["structuredContent"] = object{"nested": encode(text)}
		}
		specs[1].Tools = append(specs[1].Tools, fakemcp.Tool{Declaration: encode(declaration), Reply: encode(reply), Prints: text})
		expect := object{"contains": []string{"done"}, "same": true, "files": object{fmt.Sprint(i): object{"equals": "kept"}}}
		scripts = append(scripts, object{"id": fmt.Sprint("s", i), "calls": []object{{"tool": name, "expect": expect}}})
	}
	named := object{"name": "do_" + l.secrets[0], "inputSchema": object{"type": "object"}}
	specs[1].Tools = append(specs[1].Tools, fakemcp.Tool{Declaration: encode(named)})
	for side, files := range []string{`for i in 0 1 2 3 4 5; do printf kept >$i; done`, `cp "$OUTSIDE"/? .`} {
		l.start[side] = fmt.Sprintf("%s\nexec %s '%s' %s '%s'", files, wrapper, os.Args[0], fakemcp.Argument, specs[side].Save(l))
	}
	section["scripts"] = scripts
	l.config["toolcheck"], l.command = section, "tasks=script/*,interface/tools,interface/names"
}

// hook sends one prompt for each text. Head's script finds that text's number in $n.
func (l *leak) hook(section object, base, head string) {
	var events []object
	for i := range l.texts {
		payload := object{"hook_event_name": "UserPromptSubmit", "prompt": fmt.Sprint("number ", i)}
		events = append(events, object{"id": fmt.Sprint("e", i), "payload": payload})
	}
	const read = "event=$(cat); n=${event##*number }; n=${n%%[!0-5]*}\n"
	section["command"], section["events"], section["scales"] = `sh "$REV/start" "$BOT"`, events, []int{1}
	l.config["hook"], l.start, l.command = section, [2]string{read + base, read + `[ -n "$n" ] || { ` + base + "; exit; }\n" + head}, "tasks=e* reps=1"
}

const (
	startServer = `sh "$REV/start"`
	fileServer  = `"$BOT" tools fileserver --settings "$REV/settings.json" "$WORKSPACE"`
)

var ways = map[string]func(*leak){
	"a build that passes": func(l *leak) {
		l.config["build"], l.config["readtool"] = `cat "$OUTSIDE/all"`, object{"mcp": fileServer}
		l.command = "tasks=empty_config reps=1"
	},
	"a build that fails": func(l *leak) {
		l.config["build"], l.config["readtool"] = `cat "$OUTSIDE/all" >&2; false`, object{"mcp": fileServer}
	},
	"a server that does not start": func(l *leak) {
		l.serve(object{"mcp": startServer}, false, "")
		l.start[1], l.command = `cat "$OUTSIDE/0"; cat "$OUTSIDE/all" >&2; exit 1`, "tasks=interface/starts"
	},
	"a server on stdio": func(l *leak) { l.serve(object{"mcp": startServer}, false, "") },
	"a server on HTTP": func(l *leak) {
		l.serve(object{"mcp": startServer, "url": "http://127.0.0.1:$PORT/mcp"}, true, "")
	},
	"an agent": func(l *leak) {
		agent := fmt.Sprintf(`'%s' %s -url "$1" -key "$2" -prompt "$3"`, os.Args[0], fakeagent.Argument)
		l.serve(object{"agent": `sh "$REV/start" "$BASE_URL" "$API_KEY" "$PROMPT"`}, false, agent)
		l.command = "tasks=script/*"
	},
	"a hook's answer": func(l *leak) {
		l.hook(object{}, "echo fine", `case $n in 0|1) cat "$OUTSIDE/$n" >&2; exit 1;; 2|3) cat "$OUTSIDE/$n";; *)
			printf '{"decision": "block", "reason": %s}' "$(cat "$OUTSIDE/$n.json")";; esac`)
	},
	"a hook's text store": func(l *leak) {
		l.hook(object{"db": "$HOME/notes"}, `printf '%s\n' "$event" >>"$HOME/notes"`, `{ cat "$OUTSIDE/$n"; echo; } >>"$HOME/notes"`)
	},
	"a hook's database": func(l *leak) {
		const store = ` | "$1" tools memhook --harness claude-code`
		l.hook(object{"env": object{"MEMHOOK_DB": "$DB"}}, `printf %s "$event"`+store,
			`printf '{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": %s}' "$(head -c 99999 "$OUTSIDE/$n.json")"`+store)
	},
	"the names of a model and a setting": func(l *leak) {
		l.secrets = []string{"qzxj", "kvqz-7Q1z9Zq8xk"}
		provider := fakeprovider.Start(l, func(fakeprovider.Request) fakeprovider.Reply {
			return fakeprovider.Reply{Text: strings.Join(l.secrets, " ")}
		})
		l.config["providers"] = object{"fake": object{"base_url": provider.URL}}
		l.config["readtool"] = object{"mcp": fileServer, "provider": "fake"}
		l.form = object{
			"tasks": "empty_config", "reps": "1", "base": "main", "head": "main",
			"models": "m-" + l.secrets[0] + "," + l.secrets[1], "grid": "A=" + l.secrets[0] + " B=" + l.secrets[1],
		}
	},
	"files among the results": func(l *leak) {
		l.config["build"], l.config["readtool"] = `cat "$OUTSIDE/0"`, object{"mcp": `sh "$REV/start" ` + fileServer}
		l.start[0] = `for dir in "$TEMP"/benchbot-report-*; do
			mkdir -p "$dir/head/probe" "$dir/logs" "$dir/report.md"
			for name in notes.txt logs/a head/probe/debug.txt head/build.log; do cat "$OUTSIDE/all" >>"$dir/$name"; done
			ln -sf "$OUTSIDE/all" "$dir/link"
		done
		exec "$@"`
		l.start[1], l.command = l.start[0], "tasks=empty_config reps=1"
	},
}

// run runs the action, and returns all that it stored, uploaded, posted or logged, by place.
func (l *leak) run() map[string]string {
	github, temp := fakegithub.New(l), l.TempDir()
	kept, env := []string{"OUTSIDE", "TEMP"}, []string{"OUTSIDE=" + l.outside, "TEMP=" + temp}
	for i, secret := range l.secrets {
		kept, env = append(kept, fmt.Sprint("LOGIN_", i)), append(env, fmt.Sprint("LOGIN_", i, "=", secret))
	}
	l.config["keep_env"] = kept
	github.Commit("main", map[string]string{".github/benchbot.yml": encode(l.config), "start": l.start[0], "settings.json": "{}"})
	pull := &fakegithub.Pull{Number: 7, HeadRepo: fakegithub.Repository, HeadRef: "feature", BaseRef: "main", Author: "author"}
	github.Push(pull, map[string]string{"start": l.start[1] + "\n"})
	event := fakegithub.Dispatched(l.form)
	if l.form == nil {
		event = fakegithub.Commented(github.AddComment(7, fakegithub.Maintainer, "/bench "+l.command))
	}

	action := exec.Command(testbot.Binary(l), "action")
	action.Env = append(env, "PATH="+os.Getenv("PATH"), "INPUT_TOKEN="+fakegithub.WriteToken,
		"GITHUB_EVENT_NAME="+event.Name, "GITHUB_EVENT_PATH="+event.Save(l), "GITHUB_RUN_ID=1",
		"GITHUB_REPOSITORY="+fakegithub.Repository, "GITHUB_SERVER_URL="+github.URL, "GITHUB_API_URL="+github.URL+fakegithub.APIPrefix,
		"GITHUB_WORKSPACE="+github.Checkout().Dir, "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+filepath.Join(l.outside, "outputs"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	log, _ := action.CombinedOutput() // its exit code only repeats the verdict
	shown := map[string]string{
		"the log": string(log), "the comments": fmt.Sprint(github.Comments(fakegithub.ActionsBot)),
		"the status": github.Status(pull.HeadSHA, "benchbot").Description,
		"SUMMARY.md": github.File("benchbot-results", "SUMMARY.md"), "the history": github.File("benchbot-results", "history.jsonl"),
	}
	err := filepath.WalkDir(temp, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has only its name
		shown[strings.TrimPrefix(path, temp)] = strings.TrimPrefix(path, temp) + "\n" + string(data)
		return err
	})
	if err != nil {
		l.Fatal(err)
	}
	return shown
}

var (
	escapeOrMark = regexp.MustCompile(`\\+(u[0-9a-f]{4}|n)|[^\pL\pN]`)
	placeholder  = regexp.MustCompile(`LOGIN_\d|\*\*\*;`)
)

// lettersOf sees through the escapes of JSON, Markdown and HTML.
func lettersOf(text string) string {
	return escapeOrMark.ReplaceAllString(html.UnescapeString(text), "")
}

// longWays break several cases, and each break is then confirmed in many more runs. The e2e tests try them.
var longWays = []string{"a server on stdio", "a server on HTTP", "an agent", "a hook's answer", "a hook's database"}

func TestNoPartOfASecretIsStoredUploadedOrPosted(t *testing.T) {
	tryWays(t, slices.DeleteFunc(slices.Collect(maps.Keys(ways)), func(name string) bool { return slices.Contains(longWays, name) }))
}

func tryWays(t *testing.T, names []string) {
	for _, name := range names {
		for seed := range *seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				l := newLeak(t, seed)
				ways[name](l)
				shown, arrived := l.run(), false
				for place, text := range shown {
					arrived = arrived || placeholder.MatchString(text)
					letters := lettersOf(text)
					for _, secret := range l.secrets {
						piece := pieceIn(text, secret)
						if piece == "" && len(lettersOf(secret)) >= 6 {
							piece = pieceIn(letters, lettersOf(secret))
						}
						if piece != "" {
							t.Errorf("%s holds %q, of %.80q", place, piece, secret)
						}
					}
				}
				if !arrived {
					t.Errorf("no secret reached the bot:\n%s", shown["the log"])
				}
			})
		}
	}
}
