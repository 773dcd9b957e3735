version: 1
keep_env: [MY_REGION]
providers:
  local:
    base_url: http://127.0.0.1:1/v1
    params: {temperature: 0, stop: ["<end>"]}
    models: {small: {pin: here, price: {input: 0.5}}}
readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/settings.json" "$WORKSPACE"'
  provider: local
  tasks: [{id: own, prompt: Show the overrides., expect: {contains: [empty]}}]
hook:
  command: '"$BOT" tools memhook --settings "$REV/settings.json" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  observation: SELECT content FROM memories
  ceilings: {prompt: 2000}
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: [20]
  expect: {"codex/*": {stored: true}}
  events: [{id: compact, payload: {hook_event_name: PreCompact}}]
base:
  readtool: {env: {SIDE: base}}
  hook: {env: {SIDE: base}}
