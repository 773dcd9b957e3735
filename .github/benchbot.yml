# benchbot measures its own reference subject on every pull request that could change it.
version: 1
paths: ["tools/**", go.mod, go.sum]
build: go build -o bin/ ./tools/cmd/fileserver ./tools/cmd/memhook

readtool:
  mcp: '"$REV/bin/fileserver" "$WORKSPACE"'

hook:
  command: '"$REV/bin/memhook" --harness "$HARNESS"'
  env: {MEMHOOK_DB: $DB}
