package config

// Suite describes a suite's section of the config.
type Suite struct{ Key string }

// Format is the config file as a list of suites makes it.
type Format []Suite

// Parse checks a config and fills in its defaults.
func (Format) Parse(name string, data []byte) (*Config, error) { return Parse(name, data) }

// Load reads the config at path.
func (Format) Load(path string) (*Config, error) { return Load(path) }

// Keys lists every key by its dotted path.
func (Format) Keys() []string { return Keys() }

// Schema returns a JSON Schema of the config.
func (Format) Schema() ([]byte, error) { return Schema() }

// Parse reads a config for this suite alone.
func (Suite) Parse(name string, data []byte) (*Config, error) { return Parse(name, data) }

// MatchesCase applies a glob to a case's name.
func MatchesCase(pattern, name string) bool { return MatchesEvent(pattern, name) }

// Command returns the command that starts the server or the agent.
func (s *ReadtoolSubject) Command() string { return s.Agent + s.MCP }
