#!/usr/bin/env bash
# The goreleaser that .github/workflows/release.yml uses.
set -euo pipefail

if [ ! -x "$BENCHBOT_TOOLS/goreleaser/bin/goreleaser" ]; then
  micromamba create --quiet --yes --prefix "$BENCHBOT_TOOLS/goreleaser" --channel conda-forge 'goreleaser=2.11.2'
fi
