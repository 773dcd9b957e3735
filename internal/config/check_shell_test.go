package config

import (
	"strings"
	"testing"
)

func TestAQuotedScriptMustBeGivenTheVariablesItNames(t *testing.T) {
	for text, want := range map[string]string{
		"readtool:\n  mcp: sh -c 'cd $REV && ./server'":                    "add `REV: $REV` under env",
		"readtool:\n  agent: /bin/bash -ec 'agent \"${PROMPT}\" | cat'":    "add `PROMPT: $PROMPT` under env",
		"hook:\n  command: sh -c 'cat > $DB'":                              "add `DB: $DB` under env",
		"hook:\n  command: sh -c 'cat > $DB'\n  env: {DB: $DB}":            "",
		"hook:\n  command: sh -c 'DB=$1; cat > $DB' sh $DB":                "",
		"hook:\n  command: sh -c 'cat > ${DB:-$HOME/x.db}'":                "",
		"readtool:\n  mcp: sh -c 'cd '\"$REV\"' && ./server 2> $HOME/log'": "",
	} {
		_, err := Parse("c.yml", []byte(text))
		if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
