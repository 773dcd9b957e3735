# The reference server on a small model behind llama.cpp. docs/providers.md has the commands.
version: 1
providers:
  llama:
    base_url: http://127.0.0.1:8080/v1
    params: {max_tokens: 96, temperature: 0.2}

readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/settings.json" "$WORKSPACE"'
  provider: llama
  models: [smollm2-1.7b]
  max_turns: 4
  # A CPU answers one call at a time, and slowly.
  parallel: 1
  timeout: 20m
