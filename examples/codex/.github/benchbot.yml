# Codex has no read tool, so the probe cannot drive it. It needs a model, and OPENAI_API_KEY.
version: 1
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund
budget: {time: 30m, tokens: 5000000}

readtool:
  # Its sandbox needs user namespaces, which GitHub's hosted Ubuntu runners deny, so it is off.
  # The model's commands then run with your rights: use a machine that you can throw away.
  agent: >-
    "$REV/node_modules/.bin/codex" exec --skip-git-repo-check --ephemeral --sandbox danger-full-access "$PROMPT"
  provider: openai
  models: [gpt-5.5]
  env:
    BENCH_KEY: $API_KEY
  files:
    $HOME/.codex/config.toml: |
      model = "$MODEL"
      model_provider = "bench"
      # Otherwise Codex pastes AGENTS.md, and so one answer, into its prompt.
      project_doc_max_bytes = 0
      check_for_update_on_startup = false
      web_search = "disabled"
      analytics = {enabled = false}
      feedback = {enabled = false}
      features = {apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false, in_app_updates = false}

      [model_providers.bench]
      name = "bench"
      base_url = "$BASE_URL"
      env_key = "BENCH_KEY"
      wire_api = "responses"
  # Codex itself gives up on a command after 10 s, and must get the chance to.
  tool_timeout: 60s
