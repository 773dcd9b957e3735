package config

import (
	"cmp"
	"fmt"
	"maps"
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
			quote(name), advise(name, c.providerNames()))
	}
	own = deepCopy(reflect.ValueOf(own)).Interface().(Provider)
	own.BaseURL = strings.TrimRight(own.BaseURL, "/")
	if own.BaseURL != "" && own.BaseURL != provider.BaseURL {
		// Another address is another provider, and must not be sent the built-in one's key.
		provider = Provider{}
	}
	overlay(&provider, &own)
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

// Provider is an HTTP API that serves models.
type Provider struct {
	BaseURL string           `yaml:"base_url" doc:"The API's address, ending in /v1."`
	KeyEnv  string           `yaml:"key_env" doc:"The variable that holds the key. Leave it out if none is needed."`
	API     string           `yaml:"api" enum:"chat,responses" doc:"The API that the built-in agent loop calls. Default: chat."`
	Params  map[string]any   `yaml:"params" doc:"Fields added to every request."`
	Models  map[string]Model `yaml:"models" doc:"Settings for single models, by name."`
}

// Model holds one model's settings at a provider.
type Model struct {
	API    string         `yaml:"api" enum:"chat,responses" doc:"Overrides the provider's api."`
	Params map[string]any `yaml:"params" doc:"Fields added to this model's requests, such as temperature."`
	Pin    string         `yaml:"pin" doc:"The only upstream that OpenRouter may route to."`
	Price  *Price         `yaml:"price" doc:"For a provider that does not report cost."`
}

// Price is in dollars per million tokens.
type Price struct {
	Input  float64 `yaml:"input" doc:"Dollars per million input tokens."`
	Output float64 `yaml:"output" doc:"Dollars per million output tokens."`

	CachedInput *float64 `yaml:"cached_input" doc:"Dollars per million input tokens read from the cache. Default: input."`
	CacheWrite  *float64 `yaml:"cache_write" doc:"Dollars per million input tokens written to the cache. Default: input."`
}
