package scaffold

import (
	"cmp"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

var (
	// const {NAME, OTHER = "default"} = process.env
	destructuring = lazy.Pattern(`\{([^{}]*)\}\s*=\s*process\.env\b[^.\[]`)
	destructured  = lazy.Pattern(`(?:^|,)\s*` + upperName + `(?:\s*:\s*\w+)?(?:\s*=\s*` + operand + `)?`)
	// NAME: z.string().optional(), in a schema for process.env
	zodMember  = lazy.Pattern(`\b([A-Z][A-Z0-9]*_[A-Z0-9_]+):\s*z\s*(\..*(?:\n\s*\..*)*)`)
	zodDefault = lazy.Pattern(`\.default\(` + operand)
	// `env:"NAME,required" envDefault:"default"`, on a field of a Go struct
	structTag  = lazy.Pattern(`\b(?:env|envconfig):"` + upperName + "([^`\n]*)")
	tagDefault = lazy.Pattern(`(?i)default[:=]"?([^",]*)()`)
	// A flag that falls back on a variable, as in click, typer, commander, viper and urfave/cli.
	flagVariable = lazy.Pattern(`(?:envvar=\[?|EnvVars: *\[\]string\{|BindEnv\("[^"]*", *)` + quotedName)
	// With a prefix, viper reads the key "api-key" from PREFIX_API_KEY.
	viperPrefix = lazy.Pattern(`\.SetEnvPrefix\("(\w+)"\)`)
	viperKey    = lazy.Pattern(`\bviper\.GetString\("([\w.-]+)"\)`)

	// A class of pydantic's settings, with its indented body.
	settingsClass  = lazy.Pattern(`(?m)^class \w+\([^)]*BaseSettings[^)]*\):.*\n((?:(?:[ \t].*|\r)?\n)*)`)
	settingsPrefix = lazy.Pattern(`env_prefix["']?\s*[=:]\s*["'](\w+)`)
	settingsField  = lazy.Pattern(`(?m)^(?: {4}|\t)([a-zA-Z]\w*): [^=\n]+(?:=\s*(Field\((?s:.*?)\)\s*$|.*))?`)
	fieldAlias     = lazy.Pattern(`\b(?:\w*alias|env)=(?:AliasChoices\()?["'](\w+)`)
	fieldDefault   = lazy.Pattern(`(?:^Field\(\s*|\bdefault(?:_factory)?=|^)` + operand + `\s*(?:[,)#]|$)`)
)

// findInSettings looks for the variables that a library reads for the server, from a list of settings.
func (all variables) findInSettings(code string) {
	for _, list := range destructuring().FindAllStringSubmatch(code, -1) {
		for _, match := range destructured().FindAllStringSubmatch(list[1], -1) {
			all.named(match[1]).takeFallback(code, match)
		}
	}
	for _, match := range zodMember().FindAllStringSubmatch(code, -1) {
		found := all.named(match[1])
		found.takeFallback(code, zodDefault().FindStringSubmatch(match[2]))
		found.required = found.required || !isLenientZod().MatchString(match[2])
	}
	for _, match := range structTag().FindAllStringSubmatch(code, -1) {
		found := all.named(match[1])
		found.takeFallback(code, tagDefault().FindStringSubmatch(match[2]))
		found.required = found.required || strings.Contains(match[2], "required")
	}
	for _, match := range flagVariable().FindAllStringSubmatch(code, -1) {
		all.named(match[1])
	}
	if prefix := submatch(viperPrefix(), code); prefix != "" {
		for _, match := range viperKey().FindAllStringSubmatch(code, -1) {
			// Its default is on a flag elsewhere, so take only a secret, which has none.
			name := strings.ToUpper(prefix + "_" + strings.NewReplacer("-", "_", ".", "_").Replace(match[1]))
			if kindOf(name) == secretKind {
				all.named(name)
			}
		}
	}
	for _, class := range settingsClass().FindAllStringSubmatch(code, -1) {
		all.findInPydantic(code, class[1])
	}
}

var isLenientZod = lazy.Pattern(`\.(optional|nullish|default|catch|enum)\(`)

func (all variables) findInPydantic(code, class string) {
	prefix := submatch(settingsPrefix(), class)
	for _, field := range settingsField().FindAllStringSubmatch(class, -1) {
		found := all.named(strings.ToUpper(cmp.Or(submatch(fieldAlias(), field[2]), prefix+field[1])))
		value := fieldDefault().FindStringSubmatch(field[2])
		if field[2] == "" || strings.HasPrefix(field[2], "Field(") && (value == nil || value[2] == "...") {
			found.required = true
		} else {
			found.takeFallback(code, value)
		}
	}
}
