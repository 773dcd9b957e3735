# opencode with its file tools only. Its searches need rg on PATH.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

readtool:
  # Its launcher needs an install script, so this names the program for Linux on x64.
  agent: '"$REV/node_modules/opencode-linux-x64/bin/opencode" run --title bench --model "bench/$MODEL" "$PROMPT"'
  env:
    OPENCODE_PURE: "1"
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_DISABLE_CLAUDE_CODE: "1"
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
    OPENCODE_DISABLE_MODELS_FETCH: "1"
    # Otherwise it pastes AGENTS.md, and so one answer, into its prompt.
    OPENCODE_DISABLE_PROJECT_CONFIG: "1"
    npm_config_offline: "true"
  files:
    # Nobody is there to ask, and a question ends the run. So each permission is given or denied here.
    $HOME/.config/opencode/opencode.json: |
      {
        "autoupdate": false, "share": "disabled", "snapshot": false, "formatter": false, "lsp": false,
        "permission": {
          "*": "deny", "read": "allow", "grep": "allow", "glob": "allow", "edit": "allow",
          "doom_loop": "allow", "external_directory": "deny"
        },
        "enabled_providers": ["bench"],
        "provider": {"bench": {"npm": "@ai-sdk/openai-compatible",
          "options": {"baseURL": "$BASE_URL", "apiKey": "$API_KEY"},
          "models": {"$MODEL": {"attachment": true, "modalities": {"input": ["text", "image", "pdf"], "output": ["text"]}}}}}
      }
