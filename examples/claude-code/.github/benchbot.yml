# Claude Code with its file tools only.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  # acceptEdits lets it change files in the workspace, since nobody is there to ask.
  agent: >-
    node "$REV/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs" -p "$PROMPT" --model "$MODEL"
    --tools Read,Grep,Glob,Edit,Write --permission-mode acceptEdits --no-session-persistence
  provider: anthropic
  env:
    ANTHROPIC_BASE_URL: $BASE_URL
    ANTHROPIC_API_KEY: $API_KEY
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
    DISABLE_AUTOUPDATER: "1"
    DISABLE_ERROR_REPORTING: "1"
    DISABLE_TELEMETRY: "1"
    # Otherwise it pastes AGENTS.md, and so one answer, into its prompt.
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1"
    RIPGREP_CONFIG_PATH: $HOME/.ripgreprc
  files:
    # Unsorted hits would make two runs of the same code differ.
    $HOME/.ripgreprc: --sort=path
  # It gives up on a pipe by itself after 20 s, and must get the chance to.
  tool_timeout: 30s

toolcheck:
  timeout: 30s
