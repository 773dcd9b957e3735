package secrets

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// The long words count wherever they stand. The short ones must end a word, or KEYBOARD and GIT_AUTHOR_NAME would count.
var secretName = lazy.Pattern(
	`(?i)TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|AUTHORIZATION|AUTH_CONFIG|(API|ACCESS|PRIVATE)KEY|` +
		`KEYS?([^A-Z]|$)|(^|_)(PAT|PASS|PW)([^A-Z]|$)|(.PWD|AUTH)$`)

// These hold a folder, and the names of settings without which git does not run.
var noSecret = lazy.Pattern(`^(OLDPWD|GIT_CONFIG_KEY_\d+)$`)

// IsSecretName reports whether a variable is named as credentials usually are.
func IsSecretName(name string) bool {
	return secretName().MatchString(name) && !noSecret().MatchString(name)
}

// These go by pattern, since people write passwords into addresses without the escapes that a parser wants.
var (
	loginInAddress = lazy.Pattern(`(?:^|://)[^\s:/@]*:([^\s/]\S*)@`) // postgres://app:PASSWORD@host
	tokenInAddress = lazy.Pattern(`://([^\s:/@]{8,})[:@]\S*`)        // https://TOKEN@host
	assignment     = lazy.Pattern(`([\w.-]+)=([^\s;&"']+)`)          // host=db password=PASSWORD
	jsonField      = lazy.Pattern(`"([\w.-]+)"\s*:\s*("(?:[^"\\]|\\.)*")`)
)

// passwordsIn returns the credentials inside a longer value, which a program may print alone.
func passwordsIn(value string) []string {
	var found []string
	for _, match := range loginInAddress().FindAllStringSubmatch(value, -1) {
		unescaped, _ := url.PathUnescape(match[1]) // it is empty if there were no proper escapes
		found = append(found, match[1], unescaped)
	}
	for _, match := range tokenInAddress().FindAllStringSubmatch(value, -1) {
		if strings.Contains(match[0], "@") && !isOrdinary(match[1]) {
			found = append(found, match[1])
		}
	}
	for _, match := range assignment().FindAllStringSubmatch(value, -1) {
		if IsSecretName(match[1]) {
			found = append(found, match[2])
		}
	}
	for _, match := range jsonField().FindAllStringSubmatch(value, -1) {
		var text string
		// In JSON a bare "key" is mostly the name of something.
		if IsSecretName(match[1]) && match[1] != "key" && json.Unmarshal([]byte(match[2]), &text) == nil {
			found = append(found, strings.TrimSpace(text))
		}
	}
	return found
}
