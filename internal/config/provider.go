package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"
)

var builtInProviders = map[string]Provider{
	"openrouter": {BaseURL: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY"},
	// OpenAI's newer models refuse tools on Chat Completions.
	"openai":    {BaseURL: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY", API: "responses"},
	"anthropic": {BaseURL: "https://api.anthropic.com/v1", KeyEnv: "ANTHROPIC_API_KEY"},
	"ollama":    {BaseURL: "http://127.0.0.1:11434/v1"},
}

// ResolveProvider returns a provider by name, with the user's entry laid over the built-in one.
func (c *Config) ResolveProvider(name string) (Provider, error) {
	provider, builtIn := builtInProviders[name]
	own, configured := c.Providers[name]
	if !builtIn && !configured {
		return Provider{}, fmt.Errorf("unknown provider %s; %s; add your own under providers",
			Quote(name), Advise(name, c.providerNames()))
	}
	own.BaseURL = strings.TrimRight(own.BaseURL, "/")
	if own.BaseURL != "" && own.BaseURL != provider.BaseURL {
		// Another address is another provider, and must not be sent the built-in one's key.
		provider = Provider{}
	}
	overlay(reflect.ValueOf(&provider).Elem(), reflect.ValueOf(own))
	provider.API = cmp.Or(provider.API, "chat")
	return provider, nil
}

func (c *Config) providerNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(builtInProviders)), maps.Keys(c.Providers))
	slices.Sort(names)
	return slices.Compact(names)
}

// KeyNames lists every variable that may hold a provider's key, whether or not that provider is in use.
func (c *Config) KeyNames() []string {
	var names []string
	for _, providers := range []map[string]Provider{builtInProviders, c.Providers} {
		for _, provider := range providers {
			if provider.KeyEnv != "" {
				names = append(names, provider.KeyEnv)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Checker) checkProvider(name string, provider Provider) {
	at := Entry("providers", name)
	if !PlainID().MatchString(name) {
		c.FailKey(at, "is not a valid name; %s", idRule)
	}
	if provider.KeyEnv != "" && !namePattern().MatchString(provider.KeyEnv) {
		// The value is not shown: it may be the key itself.
		c.Fail(at+".key_env", "must be the name of a variable, such as MY_API_KEY: not the key itself, and with no $")
	}
	if _, builtIn := builtInProviders[name]; provider.BaseURL != "" {
		c.checkBaseURL(at+".base_url", provider.BaseURL)
	} else if !builtIn {
		c.FailKey(at, "needs base_url, such as http://127.0.0.1:8080/v1")
	}
}

func (c *Checker) checkBaseURL(at, address string) {
	parsed, err := url.Parse(address)
	switch {
	case strings.ContainsAny(address, "@?#"):
		c.Fail(at, "must hold no password, query or fragment; name the key's variable in key_env")
	case strings.Contains(address, "$"):
		c.Fail(at, "is %s; variables are not expanded here, so write the address out", Quote(address))
	case err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "":
		c.Fail(at, "is %s; it must be an http or https address, such as http://127.0.0.1:8080/v1", Quote(address))
	case slices.Contains([]string{"completions", "responses", "messages"}, path.Base(parsed.Path)):
		c.Fail(at, "is %s, which is an endpoint; end it before that, usually at /v1", Quote(address))
	}
}

// Provider is an HTTP API that serves models.
type Provider struct {
	BaseURL string           `yaml:"base_url" weaker:"changed" doc:"The API's address, ending in /v1."`
	KeyEnv  string           `yaml:"key_env" weaker:"never" doc:"The variable that holds the key. Leave it out if none is needed."`
	API     string           `yaml:"api" enum:"chat,responses" weaker:"changed" doc:"The API that the built-in agent loop calls. Default: chat."`
	Params  map[string]any   `yaml:"params" weaker:"changed" doc:"Fields added to every request."`
	Models  map[string]Model `yaml:"models" weaker:"shrunk" doc:"Settings for single models, by name."`
}

// Model holds one model's settings at a provider.
type Model struct {
	API    string         `yaml:"api" enum:"chat,responses" weaker:"changed" doc:"Overrides the provider's api."`
	Params map[string]any `yaml:"params" weaker:"changed" doc:"Fields added to this model's requests, such as temperature."`
	Pin    string         `yaml:"pin" weaker:"changed" doc:"The only upstream that OpenRouter may route to."`
	Price  *Price         `yaml:"price" weaker:"never" doc:"For a provider that does not report cost."`
}

// Price is in dollars per million tokens.
type Price struct {
	Input  float64 `yaml:"input" doc:"Dollars per million input tokens."`
	Output float64 `yaml:"output" doc:"Dollars per million output tokens."`

	CachedInput *float64 `yaml:"cached_input" doc:"Dollars per million input tokens read from the cache. Default: input."`
	CacheWrite  *float64 `yaml:"cache_write" doc:"Dollars per million input tokens written to the cache. Default: input."`
}
