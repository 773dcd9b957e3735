version: 1
paths: ["tools/**"]

readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/tools/settings.json" "$WORKSPACE"'
  tool_timeout: 1s

# To be quick, the demo leaves out most hook events and one corpus size.
hook:
  command: '"$BOT" tools memhook --settings "$REV/tools/settings.json" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  rows: SELECT content, summary, metadata FROM memories
  observation: SELECT content FROM memories
  ceilings: {prompt: 2000, response: 500}
  links: SELECT count(*) FROM edges
  fill: INSERT INTO memories(content) VALUES (:text)
  scales: [100, 10000]
  expect:
    "*": {skip: true}
    claude/prompt: {skip: false}
    claude/bash: {skip: false}
    codex/prompt: {skip: false}
