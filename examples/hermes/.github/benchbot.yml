# Hermes Agent with its file tools only: read_file, search_files, patch and write_file. It needs Python 3.11 to 3.13.
version: 1
# With -z, Hermes ends after 90 turns and has no setting for that. sed raises the limit, which spares toolcheck half its starts.
build: >-
  python3 -m venv .venv && .venv/bin/pip install --quiet --no-compile -r requirements.txt &&
  sed -i.orig 's/max_iterations: int = 90,/max_iterations: int = 9000,/' .venv/lib/*/site-packages/run_agent.py

readtool:
  # Unlike `hermes chat`, -z does not check for updates.
  agent: '"$REV/.venv/bin/hermes" --toolsets file -z "$PROMPT"'
  env:
    RIPGREP_CONFIG_PATH: $HOME/.ripgreprc
  files:
    # Without base_url, Hermes would call OpenRouter itself. The rest stops its downloads and side requests.
    $HOME/.hermes/config.yaml: |
      model: {provider: custom, default: "$MODEL", base_url: "$BASE_URL", api_key: "$API_KEY", context_length: 131072}
      security: {tirith_enabled: false, allow_lazy_installs: false}
      model_catalog: {enabled: false}
      lsp: {enabled: false}
      curator: {enabled: false}
      auxiliary: {title_generation: {enabled: false}}
      agent: {environment_probe: false}
      # toolcheck makes hundreds of calls in one conversation, and many are meant to fail.
      compression: {enabled: false}
      tool_loop_guardrails: {warnings_enabled: false}
      terminal: {timeout: 5}
    # Hermes pastes the first context file it finds into its prompt. This one keeps AGENTS.md, and so one answer, out.
    .hermes.md: A Node.js service.
    # Where it searches with rg, unsorted hits would make two runs of the same code differ.
    $HOME/.ripgreprc: --sort=path
    # Its tools run in a login shell, which on Debian loses the PATH, and rg with it.
    $HOME/.profile: PATH="$PATH"
    # After an edit of a TypeScript file it runs npx, which would wait for the network.
    $HOME/.npmrc: offline=true
  # Hermes gives up on the FIFO by itself, after terminal.timeout for each command, and must get the chance to.
  tool_timeout: 30s

toolcheck:
  timeout: 30s
