package secrets

import (
	"net/url"
	"regexp"
)

// The long words count wherever they stand. The short ones must end a word, or KEYBOARD and GIT_AUTHOR_NAME would count.
var secretName = regexp.MustCompile(
	`(?i)TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)KEY|` +
		`KEYS?([^A-Z]|$)|(^|_)(PAT|PASS)([^A-Z]|$)|(.PWD|AUTH)$`)

// These hold a folder, and the names of settings without which git does not run.
var noSecret = regexp.MustCompile(`^(OLDPWD|GIT_CONFIG_KEY_\d+)$`)

// IsSecretName reports whether a variable is named as credentials usually are.
func IsSecretName(name string) bool {
	return secretName.MatchString(name) && !noSecret.MatchString(name)
}

// PasswordIn returns the password of a URL such as postgres://app:password@host, or "" for any other text.
func PasswordIn(value string) string {
	address, err := url.Parse(value)
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}
