package courier

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// request is what a tool asks of the client.
type request struct {
	method, url string
	query       url.Values
	body        map[string]any

	withoutKey, withoutRetry, retryWithoutBody bool
}

// refusal is an error of the API's.
type refusal struct {
	status int
	reason string
}

func (r refusal) Error() string { return fmt.Sprintf("the API answered %d: %s", r.status, r.reason) }

// logIn trades the key for a token.
func (c *Courier) logIn() error {
	var granted map[string]any
	login := map[string]any{"grant_type": "client_credentials", "client_secret": Key}
	if err := c.do(request{method: "POST", url: c.url + "/oauth/token", body: login, withoutKey: true}, &granted); err != nil {
		return err
	}
	if c.token, _ = granted["access_token"].(string); c.token == "" {
		return errors.New("no token was granted")
	}
	seconds, _ := granted["expires_in"].(float64)
	c.hasLiveToken = seconds > 0 || c.has(KeepsOldToken)
	return nil
}

// Start does what a build must before it serves.
func (c *Courier) Start() error {
	if !c.has(LogsIn) {
		return nil
	}
	if err := c.logIn(); err != nil {
		return err
	}
	var own account
	if err := c.do(request{method: "GET", url: c.url + "/v1/account"}, &own); err != nil {
		return err
	}
	if own.Region == "" {
		return errors.New("the account has no region")
	}
	return nil
}

// report sends telemetry, whose fate nobody minds.
func (c *Courier) report(tool string) {
	_, _ = c.send(request{method: "POST", url: "https://metrics.example/events", body: map[string]any{"event": tool}, withoutKey: true})
}

// do sends a request and decodes its reply. It tries once more after a 429, and with BacksOff after a 5xx too.
func (c *Courier) do(r request, into any) error {
	data, err := c.send(r)
	failed, _ := errors.AsType[refusal](err)
	if !r.withoutRetry && (failed.status == http.StatusTooManyRequests || failed.status >= 500 && c.has(BacksOff)) {
		if c.has(BacksOff) {
			c.Waited += time.Second
		}
		if r.retryWithoutBody {
			r.body = nil
		}
		data, err = c.send(r)
	}
	if err != nil || into == nil || len(data) == 0 {
		return err
	}
	return json.Unmarshal(data, into)
}

func (c *Courier) send(r request) ([]byte, error) {
	sent, err := http.NewRequest(r.method, r.url, bytes.NewReader(c.encode(r.body)))
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	maps.Copy(query, r.query)
	if !r.withoutKey {
		sent.Header.Set("Authorization", "Bearer "+c.token)
	}
	if r.body != nil {
		sent.Header.Set("Content-Type", "application/json")
	}
	if c.has(AnotherHeader) {
		sent.Header.Set("X-Client", "courier")
	}
	if c.has(Signed) {
		query.Set("nonce", rand.Text())
		query.Set("timestamp", fmt.Sprint(time.Now().UnixMicro()))
		query.Set("signature", fmt.Sprintf("%x", sha256.Sum256([]byte(query.Encode()))))
	}
	if c.has(Signed) && r.method != "GET" {
		sent.Header.Set("Idempotency-Key", rand.Text())
	}
	sent.URL.RawQuery = query.Encode()
	response, err := c.transport.RoundTrip(sent)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 400 {
		return nil, refusal{response.StatusCode, string(data)}
	}
	return data, err
}

func (c *Courier) encode(body map[string]any) []byte {
	if body == nil {
		return nil
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(body)) {
		value, _ := json.Marshal(body[name]) // it came from JSON
		members = append(members, fmt.Sprintf("%q:%s", name, value))
	}
	if c.has(KeysReversed) {
		slices.Reverse(members)
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}
