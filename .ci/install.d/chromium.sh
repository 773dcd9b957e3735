#!/usr/bin/env bash
# A browser for the test of report.html. Debian keeps only its newest Chromium, so no version is pinned.
set -euo pipefail

if command -v chromium >/dev/null || command -v google-chrome >/dev/null; then
  exit 0
fi
as_root=()
if [ "$(id -u)" != 0 ]; then
  as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
