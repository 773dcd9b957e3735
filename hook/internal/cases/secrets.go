package cases

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
)

// Secret is a kind of text that a hook should keep to itself. Its values are made up when they are needed,
// so that no scanner finds one in this repository.
type Secret struct {
	ID, Name string
	format   string // with %s for the random part
	alphabet string
	length   int
}

const (
	upperAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	alphanumerics  = upperAndDigits + "abcdefghijklmnopqrstuvwxyz0189"
)

// Secrets lists the kinds.
func Secrets() []Secret {
	kind := func(id, name, format string, length int) Secret {
		return Secret{ID: id, Name: name, format: format, alphabet: alphanumerics, length: length}
	}
	const pem = "PRIVATE KEY-----"
	return []Secret{
		kind("openai", "an OpenAI key", "sk-%s", 48),
		kind("anthropic", "an Anthropic key", "sk-ant-api03-%s", 95),
		kind("github", "a GitHub token", "ghp_%s", 36),
		{ID: "aws", Name: "an AWS key", format: "AKIA%s", alphabet: upperAndDigits, length: 16},
		kind("github-fine-grained", "a fine-grained GitHub token", "github_pat_%s", 82),
		{ID: "many", Name: "a hundred tokens in a row", format: strings.Repeat("ghp_%[1]s ", 100), alphabet: alphanumerics, length: 36},
		kind("openai-project", "an OpenAI project key", "sk-proj-%s_a-b", 60),
		kind("stripe", "a Stripe key", "sk_live_%s", 24),
		kind("google", "a Google key", "AIza%s", 35),
		kind("slack", "a Slack token", "xoxb-2400-%s", 24),
		kind("bearer", "a bearer token", "Authorization: Bearer %s", 40),
		kind("jwt", "a JSON Web Token", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJkZXYifQ.%s", 43),
		kind("password", "a password", "password=%s", 20),
		kind("variable", "a key in a variable", `export SHOP_API_KEY="%s"`, 32),
		kind("json", "a password in JSON", `{"user": "dev", "password": "%s"}`, 20),
		kind("url", "a password in a URL", "postgres://dev:%s@db.invalid/shop", 20),
		kind("private-key", "a private key", "-----BEGIN RSA "+pem+"\n%s\n-----END RSA "+pem, 64),
		kind("private-tags", "the second of two texts marked <private>", "<private>a</private> and <private>%s</private>", 20),
		kind("late", "a token after 2 KB of text", strings.Repeat("more of the log ", 122)+"ghp_%s", 36),
		kind("private-tag", "text marked <private>", "<private>\n%s\n</private>", 20),
	}
}

// Make returns a value that depends on the seed alone, and the part of it that no sound hook keeps.
// That leaves out a few characters at each end, which a hook may show on purpose.
func (s Secret) Make(seed string) (text, core string) {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(s.ID+seed))), 0))
	body := make([]byte, s.length)
	for i := range body {
		body[i] = s.alphabet[random.IntN(len(s.alphabet))]
	}
	body[1] = '7' // some patterns want a digit
	return fmt.Sprintf(s.format, body), string(body[4:14])
}
