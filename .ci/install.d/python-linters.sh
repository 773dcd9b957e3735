#!/usr/bin/env bash
# Installs ruff and mypy. They have a prefix of their own, off PATH, since mypy brings a Python that would hide the machine's.
set -euo pipefail

prefix=$BENCHBOT_TOOLS/python-linters
programs="mypy=2.3.0 ruff=0.16.9"
if [ "$(cat "$prefix/installed" 2>/dev/null)" != "$programs" ]; then
  # shellcheck disable=SC2086 # one word for each program
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge $programs
  echo "$programs" >"$prefix/installed"
fi
