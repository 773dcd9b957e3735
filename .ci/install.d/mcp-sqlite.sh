#!/usr/bin/env bash
# What the build of examples/mcp-sqlite downloads, so that its test can run offline.
set -euo pipefail

requirements="$(cd "$(dirname "$0")/../../examples/mcp-sqlite" && pwd)/requirements.txt"
root="$BENCHBOT_TOOLS/mcp-sqlite"

if ! cmp -s "$requirements" "$root/cached-requirements.txt"; then
  python3 -m pip download --quiet --only-binary :all: --dest "$root/wheels" -r "$requirements"
  cp "$requirements" "$root/cached-requirements.txt"
fi
