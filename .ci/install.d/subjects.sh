#!/usr/bin/env bash
# What the builds of examples/mcp-filesystem, pi and hermes download, so that tests can run them offline.
set -euo pipefail

examples="$(cd "$(dirname "$0")/../../examples" && pwd)"
root="$BENCHBOT_TOOLS/subjects"
mkdir -p "$root"

if [ ! -x "$root/search/bin/fd" ]; then
  micromamba create --quiet --yes --prefix "$root/search" --channel conda-forge ripgrep=15.2.0 fd-find=10.4.2
fi

server=@modelcontextprotocol/server-filesystem
for package in "$server@2026.7.4" "$server@2026.7.10" "$server@2026.8.31" @mariozechner/pi-coding-agent@0.73.1; do
  cached="$root/cached-${package##*/}"
  if [ ! -e "$cached" ]; then
    scratch="$(mktemp -d)"
    npm install --prefix "$scratch" --cache "$root/npm" --ignore-scripts --no-package-lock --no-audit --no-fund "$package"
    rm -rf "$scratch"
    touch "$cached"
  fi
done

if ! cmp -s "$examples/hermes/requirements.txt" "$root/cached-requirements.txt"; then
  python3 -m pip download --quiet --only-binary :all: --dest "$root/wheels" -r "$examples/hermes/requirements.txt"
  cp "$examples/hermes/requirements.txt" "$root/cached-requirements.txt"
fi
