#!/usr/bin/env bash
# Git LFS, in a folder of its own so that only the tests that want it find it.
set -euo pipefail

[[ -x $BENCHBOT_TOOLS/git-lfs/bin/git-lfs ]] ||
  micromamba create --quiet --yes --prefix "$BENCHBOT_TOOLS/git-lfs" --channel conda-forge git-lfs=3.7.1
