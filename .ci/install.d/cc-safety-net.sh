#!/usr/bin/env bash
# What the build of examples/cc-safety-net downloads, so that tests can run it offline.
set -euo pipefail

manifest="$(dirname "$0")/../../examples/cc-safety-net/package.json"
root="$BENCHBOT_TOOLS/cc-safety-net"

if ! cmp -s "$manifest" "$root/installed.json"; then
  mkdir -p "$root"
  cp "$manifest" "$root"
  npm install --prefix "$root" --ignore-scripts --no-package-lock --no-audit --no-fund
  cp "$manifest" "$root/installed.json"
fi
