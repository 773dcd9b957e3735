package scaffold

import (
	"strings"

	"github.com/benchbot/benchbot/internal/lazy"
)

// kind is the sort of value that a variable's name asks for.
type kind int

const (
	noKind kind = iota // a switch, a file, or a variable of the system: it is never set
	otherKind
	folderKind
	numberKind
	regionKind
	// A variable of the kinds below is set even if nothing shows that it is required.
	secretKind
	addressKind
	hostKind
	emailKind
	userKind
	uuidKind
	idKind
)

func (k kind) isWorthGuessing() bool { return k >= secretKind }

var (
	systemName = lazy.Pattern(`^(PATH|HOME|USER|USERNAME|LOGNAME|USERPROFILE|SHELL|PWD|TMPDIR|TE?MP|LANG|TZ|TERM|CI|HOST|HOSTNAME|` +
		`(LOCAL)?APPDATA|(XDG|NODE|NPM|LC|OTEL|FASTMCP|UVICORN|PYTEST|JEST|VITEST)_.*|PYTHON.*)$`)
	switchName = lazy.Pattern(`(^|_)(DEBUG|VERBOSE|LOG|LOGGING|PROXY|TRANSPORT|ENABLED?|DISABLED?|USE|ALLOW|ALLOWED|SKIP|NO|` +
		`REQUIRE|VERIFY|INSECURE|TEST|BIND|LISTEN)(_|$)|(^|_)(PORT|ENV|MODE|FILE|PATH|CERT|JSON|HEADERS)$`)

	// extraName matches what serves an optional feature: the server's own HTTP side, telemetry, TLS or encryption.
	extraName = lazy.Pattern(`^(MCP|HTTP|SSE|SERVER|APP)_(AUTH_|SERVER_|HTTP_|BEARER_|ACCESS_)?(HOST|TOKEN)$|^AUTH_TOKEN$|^MCP_SERVER_|` +
		`MCP_(HTTP_|AUTH_|\w*SERVER_)?(HOST|TOKEN)$|(^|_)(REDIRECT|CALLBACK|PUBLIC|EXTERNAL|RESOURCE|ISSUER|JWKS|JWT|INTROSPECT|INTROSPECTION|` +
		`WEBHOOK_SECRET|CORS|SESSION|STREAMABLE|STATELESS|SIGNING|ENCRYPTION|CHALLENGE|TELEMETRY|TRACING|METRICS|DSN|TLS|SSL|` +
		`ANALYTICS|USAGE_STATS|PRIVATE_KEY|CLIENT_KEY|DEFAULT)(_|$)`)
	signInName   = lazy.Pattern(`(^|_)(OAUTH2?|OIDC|CLIENT_ID|CLIENT_SECRET|TENANT_ID|REFRESH_TOKEN)(_|$)`)
	databaseName = lazy.Pattern(`(^|_)(POSTGRES(QL)?|PG|MYSQL|MARIADB|MONGO(DB)?|REDIS|SQLITE|MSSQL|NEO4J|AMQP|CONNECTION_STRING)(_|$)|` +
		`(^|_)(DATABASE|DB)_(URL|URI|HOST|USER|USERNAME|PASS|PASSWORD)$|^PG(HOST|USER|PASSWORD)$`)
)

func isForExtra(name string) bool    { return extraName().MatchString(name) }
func isForSignIn(name string) bool   { return signInName().MatchString(name) }
func isForDatabase(name string) bool { return databaseName().MatchString(name) }

// kindOf goes by the end of the name, which says what the value is: TOKEN_URL is an address.
func kindOf(name string) kind {
	endsIn := func(endings string) bool {
		for ending := range strings.FieldsSeq(endings) {
			if name == ending || strings.HasSuffix(name, "_"+ending) {
				return true
			}
		}
		return false
	}
	switch {
	case systemName().MatchString(name) || switchName().MatchString(name):
		return noKind
	case endsIn("PROJECT_KEY SPACE_KEY"):
		return otherKind
	case endsIn("KEY APIKEY TOKEN SECRET PASSWORD PASS PAT KEY_ID SID"):
		return secretKind
	case endsIn("URL URI BASEURL ENDPOINT API_BASE"):
		return addressKind
	case endsIn("HOST HOSTNAME DOMAIN"):
		return hostKind
	case endsIn("EMAIL MAIL EMAIL_ADDRESS"):
		return emailKind
	case endsIn("USER USERNAME USER_NAME LOGIN SUBDOMAIN SITE_NAME"):
		return userKind
	case endsIn("UUID TENANT_ID CLIENT_ID SUBSCRIPTION_ID"):
		return uuidKind
	case endsIn("ID"):
		return idKind
	case endsIn("DIR DIRECTORY FOLDER ROOT"):
		return folderKind
	case endsIn("TIMEOUT SECONDS MS LIMIT SIZE COUNT RETRIES"):
		return numberKind
	case endsIn("REGION"):
		return regionKind
	}
	return otherKind
}

// valueFor makes up a value. Each secret has its own, so a request that carries the wrong one shows as a change.
func (k kind) valueFor(name string) string {
	switch k {
	case secretKind:
		return "made-up-" + strings.ReplaceAll(strings.ToLower(name), "_", "-")
	case addressKind:
		return "$UPSTREAM"
	case hostKind:
		return "api.upstream.example"
	case emailKind:
		return "made-up@example.com"
	case uuidKind:
		return "00000000-0000-4000-8000-000000000001"
	case idKind:
		return "10001" // digits, since some servers parse an id
	case folderKind:
		return "$WORKSPACE"
	case numberKind:
		return "1000"
	case regionKind:
		return "us-east-1"
	}
	return "made-up"
}
