#!/usr/bin/env bash
# What the builds of the agents' examples download, so that tests can run them offline.
# With the argument "all", also what only the scorecard and the long tests need.
set -euo pipefail

examples="$(cd "$(dirname "$0")/../../examples" && pwd)"
root="$BENCHBOT_TOOLS/subjects"
mkdir -p "$root"

# Qwen Code needs Node 22 or later.
if [ ! -x "$root/node/bin/node" ]; then
  micromamba create --quiet --yes --prefix "$root/node" --channel conda-forge 'nodejs=24'
fi

pinned_in() {
  node -p 'Object.entries(require(process.argv[1]).dependencies)[0].join("@")' "$examples/$1/package.json"
}

pi=@mariozechner/pi-coding-agent
packages=("$(pinned_in claude-code)")
if [ "${1:-}" = all ]; then
  packages+=("$(pinned_in opencode)" "$(pinned_in qwen-code)" "$(pinned_in desktop-commander)"
    "$pi@0.30.2" "$pi@0.31.1" "$pi@0.70.6" "$pi@0.71.1")
fi

for package in "${packages[@]}"; do
  cached="$root/cached-${package##*/}"
  if [ ! -e "$cached" ]; then
    scratch="$(mktemp -d)"
    npm install --prefix "$scratch" --cache "$root/npm" --ignore-scripts --no-package-lock --no-audit --no-fund "$package"
    rm -rf "$scratch"
    touch "$cached"
  fi
done
