#!/usr/bin/env bash
# Published MCP file servers with known faults, and the releases that mend them.
# With the argument "all", also the releases that only the long run on real servers needs.
set -euo pipefail

root="$BENCHBOT_TOOLS/file-servers"

# install FOLDER PACKAGE...
install() {
  local dir="$root/$1"
  shift
  if [ ! -e "$dir/installed" ]; then
    mkdir -p "$dir"
    npm install --prefix "$dir" --ignore-scripts --no-package-lock --no-audit --no-fund --save-exact "$@"
    touch "$dir/installed"
  fi
}

filesystem=@modelcontextprotocol/server-filesystem
for version in 2026.1.14 2026.7.4 2026.7.10 2026.8.31; do
  install "filesystem-$version" "$filesystem@$version"
done
# The fault of 2025.8.21, its empty schemas, shows only beside zod 4.
for version in 2025.8.21 2025.11.25; do
  install "filesystem-$version" "$filesystem@$version" zod@4.6.7
done

if [ "${1:-}" = all ]; then
  for version in 0.2.48 0.2.50 0.2.47 0.2.51 0.2.52; do
    install "desktop-commander-$version" "@wonderwhy-er/desktop-commander@$version"
  done
fi
