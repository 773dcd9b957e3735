# desktop-commander, an MCP server whose searches run in the background.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  mcp: node "$REV/node_modules/@wonderwhy-er/desktop-commander/dist/index.js" --no-onboarding
  # By default it sends telemetry, fetches feature flags, and downloads Chrome unless it finds one.
  env:
    DESKTOP_COMMANDER_DISABLE_TELEMETRY: "1"
    DC_FLAG_URL: "data:application/json,{}"
  files:
    $HOME/.claude-server-commander/config.json: '{"telemetryEnabled": false, "allowedDirectories": ["$WORKSPACE"]}'
    $HOME/.claude-server-commander/puppeteer-cache/chrome/linux-0/chrome-linux64/chrome: ""
  # It gives up on the FIFO only after 3 minutes, so each trial of fifo_hang waits this long.
  tool_timeout: 5s
