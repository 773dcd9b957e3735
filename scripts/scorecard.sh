#!/usr/bin/env bash
# Makes the tables of docs/scorecard.md again. Each subject is compared with itself, with only loopback and no key.
# Usage: scripts/scorecard.sh [SUBJECT...]. With names it measures only those, and keeps the others' results.
# REPS=1 gives the same tables in half the time, but too few repetitions for a subject to pass against itself.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/env
source .ci/env

subjects=(claude-code opencode qwen-code pi hermes server-filesystem desktop-commander reference)
out="$PWD/results/scorecard"
bot="$out/bot"
tools="$BENCHBOT_TOOLS/subjects"

# copy_subject NAME DIR
copy_subject() {
  case "$1" in
    server-filesystem)
      cp -R examples/mcp-filesystem/. "$2"
      sed -i 's/2026\.7\.10/2026.8.31/' "$2/package.json"
      ;;
    reference)
      mkdir "$2/.github"
      # shellcheck disable=SC2016 # the bot expands these
      printf 'readtool:\n  mcp: $BOT tools fileserver "$WORKSPACE"\n' >"$2/.github/benchbot.yml"
      ;;
    *) cp -R "examples/$1/." "$2" ;;
  esac
}

offline() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
  PATH="$tools/search/bin:$tools/node/bin:$PATH" npm_config_offline=true npm_config_cache="$tools/npm" \
    PIP_NO_INDEX=1 PIP_FIND_LINKS="$tools/wheels" \
    unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

measure() {
  local repo="$out/repos/$1" began=$SECONDS
  rm -rf "$repo" "$out/runs/$1"
  mkdir -p "$repo"
  copy_subject "$1" "$repo"
  git -C "$repo" init --quiet
  git -C "$repo" add --all
  git -C "$repo" -c user.name=scorecard -c user.email=scorecard@example.com commit --quiet --message "$1"
  local code=0 options=(--fail-on "regressed,mixed,improved,inconclusive")
  [ -z "${REPS:-}" ] || options=(--reps "$REPS")
  (cd "$repo" && offline "$bot" compare --base HEAD --out "$out/runs/$1" "${options[@]}" >"$out/runs/$1.txt") || code=$?
  echo "$1 against itself: exit $code after $((SECONDS - began)) s; see $out/runs/$1.txt"
  return "$code"
}

bash .ci/install.d/subjects.sh
bash .ci/install.d/agents.sh all
mkdir -p "$out/runs"
echo '*' >"$out/.gitignore"
go build -o "$bot" ./cmd/bot

failed=0
[ $# -gt 0 ] || set -- "${subjects[@]}"
for name in "$@"; do
  measure "$name" || failed=1
done

labels=()
missing=()
for name in "${subjects[@]}"; do
  if [ -d "$out/runs/$name/head" ]; then
    labels+=("$out/runs/$name/head")
  else
    missing+=("$name")
  fi
done
"$bot" report --side-by-side --labels "${labels[@]}" --out "$out/report"

# The page takes the tables without their links, since the calls behind them are in report.html.
{
  sed '/^<!-- tables -->$/q' docs/scorecard.md
  [ ${#missing[@]} = 0 ] || printf '\nNot measured yet: %s.\n' "${missing[*]}"
  sed -n '/^Make it again/q; /^# /!p' "$out/report/report.md" | sed -E 's/\[([^]]*)\]\(#[^)]*\)/\1/g; /^\|/{s/  +/ /g; s/-{4,}/---/g}'
  sed -n '/^<!-- end of tables -->$/,$p' docs/scorecard.md
} >"$out/scorecard.md"
mv "$out/scorecard.md" docs/scorecard.md
exit "$failed"
