#!/usr/bin/env bash
# Claude Code, which tests run offline against a scripted model.
set -euo pipefail

version=2.1.358
root="$BENCHBOT_TOOLS/claude-code"

if [ ! -e "$root/installed-$version" ]; then
  mkdir -p "$root"
  npm install --prefix "$root" --cache "$BENCHBOT_TOOLS/subjects/npm" --ignore-scripts --no-package-lock \
    --no-audit --no-fund --save-exact "@anthropic-ai/claude-code@$version"
  # Its install script would pick the binary for this machine.
  ln -sf "$root/node_modules/@anthropic-ai/claude-code-linux-$(node -p process.arch)/claude" "$root/claude"
  touch "$root/installed-$version"
fi
