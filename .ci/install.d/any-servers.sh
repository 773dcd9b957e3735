#!/usr/bin/env bash
# Published MCP servers that have no file tools. Each release is a folder, such as memory-2026.7.4, that holds the
# package alone and a link to libraries that it shares with other releases.
# With the argument "all", also what only the long tests and the mutants need.
set -euo pipefail

root="$BENCHBOT_TOOLS/any-servers"

# once FOLDER COMMAND... runs the command in a new folder, unless the same command has filled that folder before.
once() {
  local dir="$root/$1"
  shift
  if [ "$(cat "$dir/installed" 2>/dev/null)" != "$*" ]; then
    rm -rf "$dir"
    mkdir -p "$dir"
    (cd "$dir" && "$@")
    echo "$*" >"$dir/installed"
  fi
}

npm_install() {
  npm install --prefix . --ignore-scripts --no-package-lock --no-audit --no-fund --save-exact --loglevel error "$@"
}

pip_install() {
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-warn-conflicts --target . "$@"
}

# venv_install PACKAGE... makes a virtual environment, for a package whose commands are run.
venv_install() {
  python3 -m venv --without-pip .
  python3 -m pip --python bin/python install --quiet --disable-pip-version-check "$@"
}

# node_release PACKAGE LIBRARIES
node_release() {
  npm pack --silent "$1" >/dev/null
  tar --extract --strip-components 1 --file ./*.tgz
  rm ./*.tgz
  ln -s "$root/libraries/$2/node_modules" node_modules
}

# python_release PACKAGE LIBRARIES
python_release() {
  pip_install --no-deps "$1"
  ln -s "$root/libraries/$2" libraries
}

# node_releases NAME PACKAGE LIBRARIES VERSION...
node_releases() {
  local version
  for version in "${@:4}"; do
    once "$1-$version" node_release "@modelcontextprotocol/$2@$version" "$3"
  done
}

# python_releases NAME LIBRARIES VERSION...
python_releases() {
  local version
  for version in "${@:3}"; do
    once "$1-$version" python_release "mcp-server-$1==$version" "$2"
  done
}

# The fault of sequential-thinking 2026.7.4 shows only beside this zod. The SDK brings cors and express itself.
once libraries/node npm_install @modelcontextprotocol/sdk@1.32.3 zod@4.4.3 chalk@5.6.2 yargs@17.7.2 jszip@3.10.1
node_releases memory server-memory node 2026.1.26 2026.7.4

if [ "${1:-}" != all ]; then
  exit
fi

once libraries/node-sdk-1.0 npm_install @modelcontextprotocol/sdk@1.0.1
node_releases memory server-memory node-sdk-1.0 2025.9.25
node_releases memory server-memory node 2025.11.25 2026.8.31
node_releases thinking server-sequential-thinking node 2025.11.25 2025.12.18 2026.7.4 2026.8.31
node_releases everything server-everything node 2026.7.4 2026.8.18 2026.8.31

once libraries/python pip_install mcp==1.30.0 gitpython==3.2.1 tzdata==2025.2 tzlocal==5.3.1
# The fault of mcp-server-git 2025.7.1 shows only beside this GitPython.
once libraries/python-old-git pip_install mcp==1.30.0 gitpython==3.1.43
python_releases git python-old-git 2025.7.1 2025.9.25
python_releases git python 2026.1.14 2026.6.4 2026.6.16 2026.7.10 2026.8.18 2026.10.10
python_releases time python 2026.1.26 2026.6.4 2026.7.10 2026.8.18 2026.10.10
python_releases sqlite python 2025.1.14 2025.4.25
once libraries/python-sdk-2 pip_install mcp==2.4.1 gitpython==3.2.1 tzdata==2025.2 tzlocal==5.3.1
python_releases git python-sdk-2 2026.10.19
python_releases time python-sdk-2 2026.10.19

# Stryker 10 needs Node 22.
once mutators/stryker npm_install @stryker-mutator/instrumenter@9.6.1
once mutators/cosmic-ray venv_install cosmic-ray==8.9.0

once peers/toolproof venv_install mcp-toolproof==0.3.1
once peers/mcp-assert venv_install mcp-assert==0.12.3
once peers/mcp-fuzz venv_install mcp-runtime-check==0.10.1
once peers/sandbox micromamba create --quiet --yes --prefix ./conda --channel conda-forge bubblewrap=0.11
