# pi with its file tools only. Its grep needs rg on PATH, and its find needs fd.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  # Without --no-context-files, pi pastes AGENTS.md, and so one answer, into its prompt.
  agent: >-
    "$REV/node_modules/.bin/pi" --provider bench --model "$MODEL"
    --no-session --no-context-files --tools read,grep,find,ls,edit,write -p "$PROMPT"
  env:
    PI_OFFLINE: "1"
    PI_TELEMETRY: "0"
    RIPGREP_CONFIG_PATH: $HOME/.ripgreprc
  files:
    $HOME/.pi/agent/models.json: |
      {"providers": {"bench": {"baseUrl": "$BASE_URL", "apiKey": "$API_KEY",
        "api": "openai-completions", "models": [{"id": "$MODEL", "name": "$MODEL", "reasoning": false,
          "input": ["text", "image"], "contextWindow": 128000, "maxTokens": 16384,
          "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0}}]}}}
    # Unsorted hits would make two runs of the same code differ.
    $HOME/.ripgreprc: --sort=path
  # pi never returns from the FIFO, so each trial of fifo_hang waits this long.
  tool_timeout: 3s
