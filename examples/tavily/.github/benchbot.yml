# Checks a bump of tavily-mcp, which wraps a search API. The stand-in answers for the API's own host.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

toolcheck:
  mcp: node "$REV/node_modules/tavily-mcp/build/index.js"
  # Any text serves as the key, since no request leaves the machine.
  env: {TAVILY_API_KEY: made-up-key}
