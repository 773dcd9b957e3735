package protocol

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/benchbot/benchbot/internal/proc"
	"github.com/benchbot/benchbot/internal/testing/fakemcp"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	m.Run()
}

func failedChecks(t *testing.T, spec fakemcp.Spec) (failed []string) {
	self, _ := os.Executable()
	spec.Tools = []fakemcp.Tool{{Declaration: `{"name": "count"}`}}
	command := proc.Command{Args: []string{self, fakemcp.Argument, spec.Save(t)}}
	checks, err := Check(t.Context(), Server{Command: command, Harmless: []string{"count"}, StartLimit: time.Minute, Limit: time.Minute})
	if err != nil || len(checks) != len(Sentences())+1 {
		t.Fatalf("%d checks, %v", len(checks), err)
	}
	for _, check := range checks {
		if !check.Passed {
			failed = append(failed, check.Name)
		}
	}
	return failed
}

func TestEachMistakeFailsItsOwnCheck(t *testing.T) {
	dying := func(on string) fakemcp.Spec { return fakemcp.Spec{DiesOn: on} }
	garbling := func(old, replacement string) fakemcp.Spec { return fakemcp.Spec{Garbles: [2]string{old, replacement}} }
	for _, c := range []struct {
		spec fakemcp.Spec
		want []string
	}{
		{spec: fakemcp.Spec{}},
		{spec: fakemcp.Spec{Banner: `{"level": "info", "error": null}`}},
		{spec: garbling("café", `caf\u00e9`)},
		{spec: dying(`"id":"`), want: []string{"string_id", "split_request"}},
		{spec: garbling(`"id":0,`, `"id":null,`), want: []string{"zero_id"}},
		{spec: garbling("9007199254740991", "9.007199254740991e+15"), want: []string{"large_id"}},
		{spec: fakemcp.Spec{Failing: []string{"ping"}}, want: []string{"ping"}},
		{spec: dying("benchbot/unknown"), want: []string{"unknown_method"}},
		{spec: dying(`list"}|progressToken|cursor`), want: []string{"no_params", "progress_token", "unknown_cursor"}},
		{spec: fakemcp.Spec{AnswersNotifications: true}, want: []string{"unknown_notification", "late_cancellation", "call_with_no_id"}},
		{spec: garbling(`"id":107`, `"id":106`), want: []string{"two_in_one_write"}},
		{spec: garbling("é", "\ufffd\ufffd"), want: []string{"split_request"}},
		{spec: dying(`^$|oops|"id":108`), want: []string{"crlf", "blank_line", "malformed_line"}},
		{spec: dying(`"count"}`), want: []string{"count works with no arguments key"}},
		{spec: garbling(`,"version":"1"`, ""), want: []string{namesItself}},
		{spec: garbling(`"tools":{},`, ""), want: []string{declaresTools}},
		{spec: garbling(`"prompts":[]`, `"prompts":null`), want: []string{noNulls}},
		{spec: garbling(`"count"}]`, `"count"}],"nextCursor":null`), want: []string{noNulls}},
		{spec: garbling(`"count"}`, `"count","description":null}`), want: []string{noNulls}},
		{spec: fakemcp.Spec{Lingers: true}, want: []string{exitsWithStdin}},
		{spec: dying("2024-11-05|2099"), want: []string{olderVersion, keepsVersion, unknownVersion}},
		{spec: garbling("2024-11-05", "2025-03-26"), want: []string{keepsVersion}},
		{spec: garbling("-32601", "-32603"), want: []string{"unknown_method_code"}},
		{spec: dying(`"id":117|"arguments":"text"`), want: []string{"arguments_as_text", "stray_reply"}},
		{spec: dying(`"benchbot","arguments":{}`), want: []string{answersAtEnd}},
		{spec: garbling(`"result":{}`, `"result":{},"error":null`), want: []string{wellFormed}},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			if got := failedChecks(t, c.spec); !slices.Equal(got, c.want) {
				t.Errorf("%+v fails %q, not %q", c.spec, got, c.want)
			}
		})
	}
}
