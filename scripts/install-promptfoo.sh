#!/usr/bin/env bash
# Installs what the benchmarks need beyond .ci/install: promptfoo, which is 700 MB and so no part of that.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/env
source .ci/env

dir="$BENCHBOT_TOOLS/promptfoo"
if [ ! -e "$dir/installed" ]; then
  mkdir -p "$dir"
  PATH="$BENCHBOT_TOOLS/subjects/node/bin:$PATH" \
    npm install --prefix "$dir" --ignore-scripts --no-package-lock --no-audit --no-fund promptfoo@0.126.0
  touch "$dir/installed"
fi
