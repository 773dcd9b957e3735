# server is a link to an installed release.
version: 1
readtool:
  mcp: node "$REV/server/node_modules/@wonderwhy-er/desktop-commander/dist/index.js" --no-onboarding
  tool_timeout: 5s
  # By default it sends telemetry, fetches feature flags, and downloads Chrome unless it finds one.
  env:
    DESKTOP_COMMANDER_DISABLE_TELEMETRY: "1"
    DC_FLAG_URL: "data:application/json,{}"
  files:
    $HOME/.claude-server-commander/config.json: '{"telemetryEnabled": false, "allowedDirectories": ["$WORKSPACE"]}'
    $HOME/.claude-server-commander/puppeteer-cache/chrome/linux-0/chrome-linux64/chrome: ""
