package graders_test

import (
	"strings"
	"testing"

	"github.com/benchbot/benchbot/graders"
)

func TestLeadingReads(t *testing.T) {
	for _, c := range readCases[struct{ Name, Reply, Graded string }](t, "leading-reads.jsonl") {
		for _, reply := range []string{c.Reply, strings.ReplaceAll(c.Reply+"\n", "\n", "\r\n\r\n")} {
			if got := graders.ParseReply(reply).AfterLeadingReads(); got != c.Graded {
				t.Errorf("%s: graded %q, want %q", c.Name, got, c.Graded)
			}
		}
	}
}

func TestWhichCallsOnlyRead(t *testing.T) {
	calls := verdicts{
		right: []string{"cat a | grep -c x | sort -n", "ls 2>/dev/null || pwd", "cd src && git --no-pager log -3 2>&1", `grep "a > b; rm" f`,
			"sed -n '1,20p' f", "find . -name '*.go'", "git branch -a", "wc -l <f", "echo $(date)", "bash -lc 'ls -l'", "/bin/cat f", "awk '$1 > 3' f",
			`Read {"file_path":"a>b"}`, `read_file({"path":"a"})`, `terminal {"command":"tail -n 5 f"}`, `shell {"command":["bash","-lc","ls"]}`},
		wrong: []string{"cat a >> b", "ls; rm x", "ls | tee out", "cat $(rm x)", "cat `rm x`", "ls &>out", "ls >&out", "sed -i s/a/b/ f", "sed -n 'w out' f",
			"find . -delete", "find . -exec rm {} +", "sort -o f f", "uniq a b", "date -s 12:00", "git commit", "git branch new", "git stash", "git diff --output=x",
			"ls | xargs rm", "env A=1 make", "bash -c 'rm x'", "./get-data.sh", "$TOOL", "cat 'unclosed", `awk '{print > "f"}' f`,
			`write_file {"path":"a"}`, `terminal {"command":"ls && make"}`, "search_and_replace a b"},
	}
	calls.check(t, "read-only", func(call string) float64 {
		if graders.ParseReply("TOOL_CALL "+call+"\nDone.").AfterLeadingReads() == "Done." {
			return 1
		}
		return 0
	})
}

func TestFinalProse(t *testing.T) {
	for reply, want := range map[string]string{
		"Looking.\nTOOL_CALL ls\nOne.\n\nTwo.\n": "One.\n\nTwo.",
		"Said.\nTOOL_CALL ls":                    "Said.",
		"TOOL_CALL echo 412":                     "",
		"TOOL_CALLS are lines.":                  "TOOL_CALLS are lines.",
	} {
		if got := graders.ParseReply(reply).FinalProse(); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add("Looking.\nTOOL_CALL cat a > b\nIt has **412** lines, not 2 ** 9.")
	f.Add("TOOL_CALL shell {\"command\":[\"git\",\"-C\"]}\nTOOL_CALL cat <<E\n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		graded := graders.ParseReply(text).AfterLeadingReads()
		if (graded == "") != (strings.TrimSpace(text) == "") {
			t.Errorf("%q is graded as %q", text, graded)
		}
		for task := range phrasings {
			if score := max(grader(t, task).Reply(text), grader(t, task).Results([]string{text})); score < 0 || score > 1 {
				t.Errorf("%s scored %v", task, score)
			}
		}
	})
}
