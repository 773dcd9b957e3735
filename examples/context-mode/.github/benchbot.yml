# Measures a bump of the context-mode plugin, through the hooks file that it ships.
version: 1
paths: [package.json]
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

hook:
  hooks_json: node_modules/context-mode/hooks/hooks.json
  env:
    PATH: $REV/stubs:$PATH
  db: $HOME/.claude/context-mode/sessions/*.db
  rows: SELECT type, data FROM session_events
  fill: >
    INSERT INTO session_events (session_id, type, category, data, source_hook)
    VALUES ('earlier', 'user_prompt', 'user-prompt', :text, 'UserPromptSubmit')
  scales: [100, 10000]
