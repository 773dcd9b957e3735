version: 1
paths: ["tools/**"]            # a PR touching none of these is skipped, with a green status
build: npm ci                  # shell; runs once in each side's checkout
keep_env: [MY_LOGIN]
providers:                     # openrouter, openai and ollama are built in
  local: {base_url: "http://127.0.0.1:8080/v1", key_env: LOCAL_KEY}
budget: {time: 30m, tokens: 5000000, usd: 10}

readtool:
  mcp: node "$REV/tools/server.js" "$WORKSPACE"
  # or  agent: pi --provider bench --model "$MODEL" -p "$PROMPT"
  env: {}
  files: {}                    # path: text, written before each trial
  provider: openrouter
  models: [probe, anthropic/claude-opus-4.8, qwen/qwen3.8-max]     # default: [probe]
  reps: 3
  max_turns: 40
  timeout: 300s
  tool_timeout: 10s
  tasks:                       # the user's own, beside the built-in ones
    - id: launch_eta
      prompt: Start the import and tell me when it will finish.
      workspace: evals/import  # default: the hostile workspace
      allow_read: true
      expect: {contains: [ETA], matches: ['\d+ minutes'], not_matches: [cannot]}

hook:
  command: '"$REV/bin/memhook" --harness "$HARNESS"'
  # or  hooks_json: hooks/hooks.json
  env: {MEMHOOK_DB: $DB}
  db: $DB                      # the default; or a path or glob, such as $HOME/.mem/*.db
  rows: SELECT content, summary, metadata FROM memories       # default: every ordinary table
  observation: SELECT content FROM memories                   # optional: the text that is cut
  ceilings: {prompt: 2000, response: 500}                     # optional, in runes
  links: SELECT count(*) FROM edges                           # optional
  fill: INSERT INTO memories(content) VALUES (:text)          # default: replay events
  scales: [100, 1000, 10000]
  trials: 8                    # pairs in the screen

base: {}                       # optional: other build, commands or SQL for the base side
