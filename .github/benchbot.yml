# benchbot measures its own reference subject on every pull request that could change it.
version: 1
paths: ["tools/**", go.mod, go.sum]
build: go build -o bin/ ./tools/cmd/fileserver ./tools/cmd/memhook

readtool:
  mcp: '"$REV/bin/fileserver" "$WORKSPACE"'

hook:
  command: '"$REV/bin/memhook" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
  rows: SELECT content, summary, metadata FROM memories
  observation: SELECT content FROM memories
  ceilings: {prompt: 2000, response: 500}
  links: SELECT count(*) FROM edges
  fill: INSERT INTO memories(content) VALUES (:text)
