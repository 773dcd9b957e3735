#!/usr/bin/env bash
# What the build of examples/codex downloads, so that tests can run it offline.
set -euo pipefail

manifest="$(dirname "$0")/../../examples/codex/package.json"
root="$BENCHBOT_TOOLS/subjects"

if ! cmp -s "$manifest" "$root/cached-codex.json"; then
  scratch="$(mktemp -d)"
  cp "$manifest" "$scratch"
  npm install --prefix "$scratch" --cache "$root/npm" --ignore-scripts --no-package-lock --no-audit --no-fund
  rm -rf "$scratch"
  cp "$manifest" "$root/cached-codex.json"
fi
