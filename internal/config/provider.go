package config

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
}
