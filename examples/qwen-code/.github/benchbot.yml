# Qwen Code with its file tools only. It needs Node 22 or later.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  # auto-edit lets it change files in the workspace, since nobody is there to ask.
  agent: >-
    node "$REV/node_modules/@qwen-code/qwen-code/cli-entry.js" --auth-type openai --approval-mode auto-edit -p "$PROMPT"
  env:
    OPENAI_BASE_URL: $BASE_URL
    OPENAI_API_KEY: $API_KEY
    OPENAI_MODEL: $MODEL
    RIPGREP_CONFIG_PATH: $HOME/.ripgreprc
  files:
    # Another context.fileName keeps AGENTS.md, and so one answer, out of its prompt.
    $HOME/.qwen/settings.json: |
      {
        "general": {"enableAutoUpdate": false, "chatRecording": false},
        "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
        "context": {"fileName": "QWEN.md"},
        "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
        "tools": {"core": ["read_file", "grep_search", "glob", "list_directory", "edit", "write_file"]}
      }
    # Unsorted hits would make two runs of the same code differ.
    $HOME/.ripgreprc: --sort=path
