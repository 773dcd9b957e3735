#!/usr/bin/env bash
# The official MCP SDKs, cached so that a new user's `npm ci` and `pip install` work with no network.
set -euo pipefail

root="$BENCHBOT_TOOLS/new-user"
if [ ! -e "$root/node/installed" ]; then
  mkdir -p "$root/node"
  npm install --prefix "$root/node" --cache "$root/npm-cache" --ignore-scripts --no-audit --no-fund --save-exact \
    @modelcontextprotocol/sdk@1.32.3 zod@4.6.7 typescript@7.1.2 @types/node@20.9.5
  # `npm ci` asks for other metadata than `npm install`, so it too must fill the cache.
  npm ci --prefix "$root/node" --cache "$root/npm-cache" --ignore-scripts --no-audit --no-fund
  rm -rf "$root/node/node_modules"
  touch "$root/node/installed"
fi
if [ ! -e "$root/wheels/installed" ]; then
  python3 -m pip download --quiet --disable-pip-version-check --only-binary :all: --dest "$root/wheels" mcp==2.4.1
  touch "$root/wheels/installed"
fi
