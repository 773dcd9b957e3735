version: 1
paths: ["tools/**"]

readtool:
  mcp: '"$BOT" tools fileserver --settings "$REV/tools/settings.json" "$WORKSPACE"'
  tool_timeout: 1s

hook:
  command: '"$BOT" tools memhook --settings "$REV/tools/settings.json" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  rows: SELECT content, summary, metadata FROM memories
  observation: SELECT content FROM memories
  ceilings: {prompt: 2000, response: 500}
  links: SELECT count(*) FROM edges
  fill: INSERT INTO memories(content) VALUES (:text)
  expect:
    guard/*: {skip: true} # it is no guard
