# Checks a bump of prometheus-mcp-server, which wraps the HTTP API of a Prometheus that you host.
version: 1
build: python3 -m venv .venv && .venv/bin/pip install --quiet -r requirements.txt

toolcheck:
  mcp: '"$REV/.venv/bin/python" -m prometheus_mcp_server.main'
  # The API has no default host, so the server is given the stand-in's address. Any text serves as the token.
  env: {PROMETHEUS_URL: $UPSTREAM, PROMETHEUS_TOKEN: made-up-key}
