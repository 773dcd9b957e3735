#!/usr/bin/env bash
# Two published versions of the context-mode plugin, and the Node that it needs.
set -euo pipefail

root="$BENCHBOT_TOOLS/context-mode"
if [ ! -x "$root/node/bin/node" ]; then
  micromamba create --quiet --yes --prefix "$root/node" --channel conda-forge 'nodejs=24'
fi
for version in 1.0.151 1.0.169; do
  if [ ! -e "$root/$version/installed" ]; then
    mkdir -p "$root/$version"
    PATH="$root/node/bin:$PATH" npm install --prefix "$root/$version" --ignore-scripts \
      --no-package-lock --no-audit --no-fund --save-exact "context-mode@$version"
    touch "$root/$version/installed"
  fi
done
