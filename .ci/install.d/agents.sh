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

cache() {
  local cached="$root/cached-${1##*/}" scratch
  if [ ! -e "$cached" ]; then
    scratch="$(mktemp -d)"
    npm install --prefix "$scratch" --cache "$root/npm" --ignore-scripts --no-package-lock --no-audit --no-fund "$1"
    rm -rf "$scratch"
    touch "$cached"
  fi
}

cache "$(pinned_in claude-code)"
if [ "${1:-}" = all ]; then
  for version in 0.30.2 0.31.1 0.70.6 0.71.1; do
    cache "@mariozechner/pi-coding-agent@$version"
  done
  # npm picks the releases that suit its Node, so these are fetched with the one that the scorecard uses.
  for example in opencode qwen-code desktop-commander; do
    PATH="$root/node/bin:$PATH" cache "$(pinned_in "$example")"
  done
fi
