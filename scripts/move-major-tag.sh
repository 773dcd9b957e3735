#!/usr/bin/env bash
# Moves a major tag, such as v1, to the newest release of that version, since workflows name the action by it.
#
#   move-major-tag.sh v1.2.3   in a clone that has every tag; $GITHUB_TOKEN, if set, is used to push
set -euo pipefail

release=${1:?usage: move-major-tag.sh vX.Y.Z}
major=${release%%.*}
newest=$(git tag --list "$major.*" --sort=version:refname | { grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' || true; } | tail -n 1)
if [[ $release != "$newest" ]]; then
  echo "$major stays where it is: $release is a prerelease, or older than another release."
  exit
fi

if [[ -n ${GITHUB_TOKEN:-} ]]; then
  credentials=$(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 | tr -d '\n')
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_VALUE_0="Authorization: Basic $credentials"
fi
git push --quiet --force origin "$(git rev-parse "refs/tags/$release^{commit}"):refs/tags/$major"
echo "$major is now at $release."
