# Measures a bump of the MCP filesystem server, on the probe, with no key.
version: 1
paths: [package.json]
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  mcp: node "$REV/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js" "$WORKSPACE"
  # The server never returns from the FIFO, so each trial of fifo_hang waits this long.
  tool_timeout: 3s
