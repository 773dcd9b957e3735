# server is a link to an installed release.
version: 1
readtool:
  mcp: node "$REV/server/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js" "$WORKSPACE"
  tool_timeout: 3s
