#!/usr/bin/env bash
# Published MCP servers that have no file tools: local ones, and wrappers of a web API. Each release is a folder, such as
# memory-2026.7.4, that holds the package alone and a link to libraries that it shares with other releases.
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
    once "$1-$version" node_release "$2@$version" "$3"
  done
}

# python_releases NAME PACKAGE LIBRARIES VERSION...
python_releases() {
  local version
  for version in "${@:4}"; do
    once "$1-$version" python_release "$2==$version" "$3"
  done
}

# binary_releases NAME PACKAGE VERSION... is for a compiled program that its makers publish as a wheel. The release's folder
# holds only a link to the wheel's files, since a test commits that folder and the program is large.
binary_releases() {
  local version
  for version in "${@:3}"; do
    once "libraries/$1-$version" pip_install --no-deps --only-binary :all: "$2==$version"
    chmod +x "$root/libraries/$1-$version"/*/bin/* # left to the wheel's launcher, which the tests do not use
    once "$1-$version" ln -s "$root/libraries/$1-$version" wheel
  done
}

# The fault of sequential-thinking 2026.7.4 shows only beside this zod. The SDK brings cors and express itself.
once libraries/node npm_install @modelcontextprotocol/sdk@1.32.3 zod@4.4.3 chalk@5.6.2 yargs@17.7.2 jszip@3.10.1
node_releases memory @modelcontextprotocol/server-memory node 2026.1.26 2026.7.4
once libraries/tavily npm_install @modelcontextprotocol/sdk@1.26.0 axios@1.23.0 dotenv@16.6.1 yargs@17.7.2
node_releases tavily tavily-mcp tavily 0.2.10 0.2.12

if [ "${1:-}" != all ]; then
  exit
fi

once libraries/node-sdk-1.0 npm_install @modelcontextprotocol/sdk@1.0.1
node_releases memory @modelcontextprotocol/server-memory node-sdk-1.0 2025.9.25
node_releases memory @modelcontextprotocol/server-memory node 2025.11.25 2026.8.31
node_releases thinking @modelcontextprotocol/server-sequential-thinking node 2025.11.25 2025.12.18 2026.7.4 2026.8.31
node_releases everything @modelcontextprotocol/server-everything node 2026.7.4 2026.8.18 2026.8.31

once libraries/python pip_install mcp==1.30.0 gitpython==3.2.1 tzdata==2025.2 tzlocal==5.3.1
# The fault of mcp-server-git 2025.7.1 shows only beside this GitPython.
once libraries/python-old-git pip_install mcp==1.30.0 gitpython==3.1.43
python_releases git mcp-server-git python-old-git 2025.7.1 2025.9.25
python_releases git mcp-server-git python 2026.1.14 2026.6.4 2026.6.16 2026.7.10 2026.8.18 2026.10.10
python_releases time mcp-server-time python 2026.1.26 2026.6.4 2026.7.10 2026.8.18 2026.10.10
python_releases sqlite mcp-server-sqlite python 2025.1.14 2025.4.25
once libraries/python-sdk-2 pip_install mcp==2.4.1 gitpython==3.2.1 tzdata==2025.2 tzlocal==5.3.1
python_releases git mcp-server-git python-sdk-2 2026.10.19
python_releases time mcp-server-time python-sdk-2 2026.10.19

node_releases tavily tavily-mcp tavily 0.2.15 0.2.16 0.2.19 0.2.20 0.2.21 0.2.22
# Notion's server is a bundle, and uses none of the libraries.
node_releases notion @notionhq/notion-mcp-server node 2.4.0 2.4.1 2.5.1 2.5.2
once libraries/github npm_install @modelcontextprotocol/sdk@1.0.1 node-fetch@3.3.2 universal-user-agent@7.0.3 \
  zod@3.25.76 zod-to-json-schema@3.25.2
node_releases github @modelcontextprotocol/server-github github 2025.1.23 2025.3.19 2025.3.28 2025.4.8

atlassian=(
  mcp==1.30.0 atlassian-python-api==4.0.7 beautifulsoup4==4.15.0 cachetools==8.0.5 fakeredis==2.34.1 keyring==25.7.0
  markdownify==1.2.4 python-dateutil==4.0.0 'requests[socks]==2.34.2' thefuzz==0.22.1 trio==0.35.0 truststore==0.10.5
  unidecode==1.4.0
)
once libraries/fastmcp-2 pip_install "${atlassian[@]}" fastmcp==2.14.7 markdown-to-confluence==0.3.5
once libraries/fastmcp-3 pip_install "${atlassian[@]}" fastmcp==3.4.18 markdown-to-confluence==0.6.5 structlog==26.1.0
python_releases atlassian mcp-atlassian fastmcp-2 0.22.0 0.22.1
python_releases atlassian mcp-atlassian fastmcp-3 0.23.0 0.23.1
python_releases prometheus prometheus-mcp-server fastmcp-3 1.5.2 1.5.3 1.6.0 1.6.1 1.6.2

binary_releases grafana mcp-grafana 2.0.1 2.0.2 2.1.0 2.1.1

# Stryker 10 needs Node 22.
once mutators/stryker npm_install @stryker-mutator/instrumenter@9.6.1
once mutators/cosmic-ray venv_install cosmic-ray==8.9.0

once peers/toolproof venv_install mcp-toolproof==0.3.1
once peers/mcp-assert venv_install mcp-assert==0.12.3
once peers/mcp-fuzz venv_install mcp-runtime-check==0.10.1
once peers/sandbox micromamba create --quiet --yes --prefix ./conda --channel conda-forge bubblewrap=0.11
