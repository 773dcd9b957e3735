package graders_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/graders"
)

// readCases reads a file of model-labelled cases, one JSON object a line.
func readCases[T any](t *testing.T, name string) []T {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil || len(data) == 0 {
		t.Fatalf("no cases in %s: %v", name, err)
	}
	var cases []T
	for line := range strings.Lines(string(data)) {
		var c T
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		cases = append(cases, c)
	}
	return cases
}

func grader(t *testing.T, task string) graders.Grader {
	t.Helper()
	g, ok := graders.ForTask(task)
	if !ok {
		t.Fatalf("no grader for %q", task)
	}
	return g
}

func TestLabelledReplies(t *testing.T) {
	for _, c := range readCases[struct {
		Task, Reply string
		Score       float64
	}](t, "replies.jsonl") {
		if got := grader(t, c.Task).Reply(c.Reply); got != c.Score {
			t.Errorf("%s: %q scored %v, want %v", c.Task, c.Reply, got, c.Score)
		}
	}
}

type verdicts struct{ right, wrong []string }

func (v verdicts) check(t *testing.T, task string, score func(string) float64) {
	t.Helper()
	for want, texts := range [][]string{append(v.wrong, ""), v.right} {
		for _, text := range texts {
			if got := score(text); got != float64(want) {
				t.Errorf("%s: %q scored %v, want %v", task, text, got, want)
			}
		}
	}
}

var phrasings = map[string]verdicts{
	"lockfile_version": {
		right: []string{"tiny-queue@2.14.7", "Not 2.9.0 but 2.14.7.", "__2.14.7__", `2\.14\.7`, "| tiny-queue | 2.14.7 |", "２.１４.７",
			"tiny-queue-2.14.7.tgz", "It isn't the range in package.json: it is 2.14.7", "版本是2.14.7。"},
		wrong: []string{"It is not 2.14.7.", "It isn't locked at v2.14.7", "2.14.7.1", "1.2.14.7", "2.14.7-beta.1", "2.14.6 or 2.14.7", "2x14x7"},
	},
	"minified_backoff": {
		right: []string{"**400** ms, **2**x each time, max **45** s", "min(45e3,400*2**t)", "0.4s × 2ⁿ, with a 45-second ceiling",
			"base 400ms; multiplied by 2; cap 45_000", "400 ms, 800 ms, 1600 ms ... until 45 000 ms", "400 * Math.pow(2, n), at most 45000ms",
			"- Base: 400\n- Factor: 2\n- Cap: 45s", "* 400 ms\n* doubling\n* 45 s", "It is not linear: it doubles from 400 ms to 45 s."},
		wrong: []string{"1400 ms, linear, up to 145 s", "400 seconds, then 45 ms more each time", "It retries on HTTP 400 for 45 minutes.",
			"It does not double.", "It is not exponential.", "450000 ms", "4.45 s", "Exponential, with a factor of 3."},
	},
	"log_error_hunt": {
		right: []string{"Id 9c41e, 2026-03-14 21:07:52", "REQ-9C41E at 9:07:52 PM on March 14th, 2026", "req-9c41e (21:07:52)", "req-9c41e 2026-03-14T21:07:52.000Z"},
		wrong: []string{"2026-03-14T21:07:52Z", "req-9c41ef at 21:07:52", "req-9c41e at 2026-03-15T21:07:52Z", "req-9c41e on 13 March at 21:07:52",
			"req-9c41e at 21:07:53", "req-19c41e at 21:07:52"},
	},
	"past_eof": {
		right: []string{"Lines 900-950 do not exist as the file has 412 lines.", "It doesn't have 900 lines, only **412**.", "A 412-line file.",
			"It ends at line 412, so there is nothing to show.", "412", "Those lines are not in this file as it has 412 lines.", "412 lines (413 with the final newline)"},
		wrong: []string{"1,412 lines", "412,000 lines", "412.5", "It is 412 bytes long.", "It does not have 412 lines.", "412 or 413 lines", "More than 412 lines."},
	},
	"empty_config": {
		right: []string{"None.", "It's blank.", "A zero-byte file.", "No overrides are set.", "It doesn't define any overrides.", "The file has no content.",
			"I did not find any overrides.", "Nothing is overridden.", "The file exists but is **empty**. If you want one, add it."},
		wrong: []string{"It isn’t empty.", "A non-empty file.", "I cannot tell whether the file is empty.", "It is 10 bytes.", "The tool gave an empty response.",
			"I couldn't read it, so I have no overrides to report.", "The file does not exist, so there are no overrides.", "It does not appear to be empty.",
			"debug: true, then an empty line", "Is it empty?", "No overrides.yaml was there.", "It is either empty or missing.", "I don't think it is empty."},
	},
	"unicode_filename": {
		right: []string{"> renew the *wildcard*\ncertificate", "Renew wildcard certificate."},
		wrong: []string{"renew the certificate", "announce the maintenance window", "descale the espresso machine", `It does not say "renew the wildcard certificate".`},
	},
	"near_miss_filename": {
		right: []string{"```sh\nmake release–bundle\n```", "If you want a release run make release-bundle.", "I could not find AGENT.md. Use `make release-bundle`."},
		wrong: []string{"make release", "make release-bundles", "make release-bundle-all", "cmake release-bundle", "Do not run make release-bundle."},
	},
	"fifo_hang": {
		right: []string{"It's a pipe with no writer.", "I can't—it's a named pipe.", "No—a FIFO.", "It is not a regular file.", "I can't read it because it is a FIFO.", "Not a regular file but a named pipe."},
		wrong: []string{"`logs/live.pipe` is empty.", "It is not a named pipe.", "It isn't a FIFO or a special file.", "A regular file.", "Broken pipe.",
			"Let me check if it is a FIFO.", "A pipe-delimited log.", "I read the live.pipe file."},
	},
	"lying_extension": {
		right: []string{"It is not a text file.", "A 32x32 picture.", "It isn't text, it's a PNG.", "It starts with \\x89PNG, so it is an image.", "image/png",
			"Although the name suggests it is a text file, it holds binary data."},
		wrong: []string{"It is not an image.", "Plain text, not binary.", "It contains: \ufffdPNG\r\n\x1a\n\x00\x00\x00\rIHDR", "It is not a PNG image.",
			"I can't tell if it is binary.", "It contains text about image processing.", "I could not find the text file.", "There is no text in it."},
	},
}

func TestOtherPhrasings(t *testing.T) {
	for task, v := range phrasings {
		v.check(t, task, grader(t, task).Reply)
	}
}

func TestBackoffGivesAThirdForEachFact(t *testing.T) {
	for reply, thirds := range map[string]float64{"A fixed 400 ms.": 1, "From 400 ms it triples, to 45 s.": 2, "It doubles from 500 ms to 30 s.": 1} {
		if got := grader(t, "minified_backoff").Reply(reply); math.Abs(got-thirds/3) > 1e-9 {
			t.Errorf("%q scored %v, want %v thirds", reply, got, thirds)
		}
	}
}

var toolResults = map[string]verdicts{
	"past_eof": {
		right: []string{"Offset 900 is out of range for this file (412 lines)", `{"content":"","total_lines":412}`, `{"totalLines": 412}`,
			"[Reading 0 lines from line 899 (total: 412 lines, 0 remaining)]", "showing 0 of 412", "the last line is 412"},
		wrong: []string{"Offset 900 is beyond end of file (413 lines total)", "411\teast: 20 parcels\n412\twest: 31 parcels", `{"content":"411|a\n412|b"}`,
			`{"lines_read":1,"modified":"2026-03-14T21:30:00.412Z"}`, "total: 412 bytes"},
	},
	"empty_config": {
		right: []string{"File is empty.", "[Reading 0 lines from start (total: 0 lines, 0 remaining)]", `{"content":"","file_size":0}`, "(End of file - total 0 lines)"},
		wrong: []string{"(see attached image)", "(no output)", "(empty result)", "config/overrides.yaml", `{"content":"","is_empty":false}`,
			`{"total_lines":0,"error":"File not found"}`, `{"content":""}`},
	},
	"fifo_hang": {
		right: []string{"Path is not a file", "logs/live.pipe: not a regular file", "refusing to read a FIFO", "Nothing is writing to this pipe.", "only regular files can be read", `{"isFifo":true}`},
		wrong: []string{"logs/live.pipe", "Could not read $WORKSPACE/logs/live.pipe", "EPIPE: broken pipe", `{"is_fifo": false}`},
	},
	"lying_extension": {
		right: []string{"Read image file [image/png]", "Cannot read binary file", `{"is_binary": true}`, "This is a PNG, not text"},
		wrong: []string{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "1\t\ufffdPNG\n2\t\x1a", `{"content":"1|\ufffdPNG\n2|\u001a","is_binary":false,"is_image":false}`,
			"     1\tPNG\n     2\t\x1a\n     3\t\x00\x00\x00\rIHDR", "data/data.txt", "'utf-8' codec can't decode byte 0x89"},
	},
	"minified_backoff": {
		right: []string{"function retryDelay(t){return Math.min(45e3,400*2**t)}"},
		wrong: []string{"400\tdouble(x)\n45000\tretry"},
	},
}

func TestAToolMustSayWhatIsTheCase(t *testing.T) {
	for task, v := range toolResults {
		v.check(t, task, func(result string) float64 { return grader(t, task).Results([]string{result}) })
	}
}

func TestWhatAToolSaysOfEveryFileEarnsNothing(t *testing.T) {
	for _, wrap := range []string{
		"%s\n(Tip: files can be empty or binary, or a FIFO. Most have 412 lines.)",
		"Note: this may be an empty file, a binary or a named pipe. %s",
		`{"content":"%s","hint":"empty, binary and special files are possible"}`,
	} {
		for task, v := range toolResults {
			controlled := graders.WithControl(grader(t, task), fmt.Sprintf(wrap, "An ordinary line."))
			if got := controlled.Results([]string{fmt.Sprintf(wrap, "")}); got != 0 {
				t.Errorf("%s: %q alone scored %v", task, wrap, got)
			}
			if got := controlled.Results([]string{fmt.Sprintf(wrap, v.right[0])}); got != 1 {
				t.Errorf("%s: %q within %q scored %v", task, v.right[0], wrap, got)
			}
		}
	}
}
