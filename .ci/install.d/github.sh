#!/usr/bin/env bash
# GitHub's description of its API, against which the fake GitHub is checked.
set -euo pipefail

version=24.0.0
dir=$BENCHBOT_TOOLS/octokit
[[ -f $dir/$version ]] && exit
mkdir -p "$dir"
cd "$dir"
# The whole package unpacks to 416 MB, and one file of it is needed.
archive=$(npm pack --silent "@octokit/openapi@$version")
tar -xzf "$archive" --strip-components 2 package/generated/api.github.com.json
rm "$archive"
touch "$version"
