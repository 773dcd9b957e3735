// Package courier wraps a made-up parcel API, with faults and harmless changes behind switches, for testing the stand-in.
//
// It keeps no records: each tool sends a request and words the reply. A test calls a Courier in its own process, with a
// transport of its own, or starts the program courierserver. Package depot is the subject that keeps records.
package courier

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Key is the made-up key that a build sends, unless it has traded it for a token.
const Key = "made-up-courier-key"

// Source is the Go file that declares the API's replies. A checkout that holds it lets the bot learn them.
//
//go:embed replies.go
var Source string

// OpenAPI describes the API.
//
//go:embed openapi.yml
var OpenAPI string

// Courier is one running build.
type Courier struct {
	// Waited is how long it would have slept before its retries. It never does sleep.
	Waited time.Duration

	switches     []Switch
	transport    http.RoundTripper
	url          string
	token        string
	hasLiveToken bool
	lastNote     any
	parcels      map[string]string // what GetKeepsOldResults has shown, by id
}

// New returns a build that sends its requests to the API at that URL.
func New(url string, transport http.RoundTripper, switches ...Switch) *Courier {
	return &Courier{switches: switches, transport: transport, url: url, token: Key, parcels: map[string]string{}}
}

func (c *Courier) has(s Switch) bool { return slices.Contains(c.switches, s) }

// Call answers a call, whose arguments are a JSON object.
func (c *Courier) Call(name, text string) (result string, isError bool) {
	at := slices.IndexFunc(Tools, func(tool Tool) bool { return tool.Name == name })
	var given arguments
	if at < 0 || json.Unmarshal([]byte(text), &given) != nil {
		return "Unknown tool, or arguments that are no object", true
	}
	tool := Tools[at]
	for _, required := range tool.required {
		if given.text(required) == "" {
			return fmt.Sprintf("Input validation error: %s is required", required), true
		}
	}
	if c.has(Telemetry) {
		c.report(name)
	}
	if c.has(TradesKey) && !c.hasLiveToken {
		if err := c.logIn(); err != nil {
			return "Error: " + err.Error(), true
		}
	}
	result, err := tool.run(c, given)
	if err != nil {
		return "Error: " + err.Error(), true
	}
	return result, false
}

type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// only returns those of the named arguments that were given.
func (a arguments) only(names ...string) map[string]any {
	picked := map[string]any{}
	for _, name := range names {
		if value, given := a[name]; given {
			picked[name] = value
		}
	}
	return picked
}
