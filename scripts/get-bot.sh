#!/usr/bin/env bash
# Gets the bot for action.yml, by the fastest means there is.
#
#   get-bot.sh release   outputs `path`; fills it from a release, or else outputs the cache `key` for a build
#   get-bot.sh compile   fills $BENCHBOT unless the cache did, and then outputs `compiled`
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 2
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# Prints what the release's files call this runner, such as linux_amd64.
platform() {
  local arch
  case "$RUNNER_ARCH" in
    X64) arch=amd64 ;;
    ARM64) arch=arm64 ;;
    *) arch=$RUNNER_ARCH ;;
  esac
  if [[ $RUNNER_OS == macOS ]]; then echo "darwin_$arch"; else echo "linux_$arch"; fi
}

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

# Prints the release tag that the action's ref is, or that is at the same commit as it.
release_tag() {
  local version='v[0-9]+\.[0-9]+\.[0-9]+' tags commit
  if [[ $BENCHBOT_REF =~ ^$version$ ]]; then
    echo "$BENCHBOT_REF"
    return
  fi
  tags=$(GIT_TERMINAL_PROMPT=0 git -C / ls-remote --tags "$1" 2>/dev/null | sed 's|refs/tags/||; s|\^{}$||') || return
  # An annotated tag is listed twice, and its commit comes last.
  commit=$(awk -v ref="$BENCHBOT_REF" '$2 == ref { commit = $1 } END { print commit ? commit : ref }' <<<"$tags")
  awk -v commit="$commit" '$1 == commit { print $2 }' <<<"$tags" | grep -E "^$version$" | tail -n 1
}

# Puts the release's binary in the folder $1, and fails if there is none to trust.
download() {
  [[ -n ${BENCHBOT_REPOSITORY:-} && -n ${BENCHBOT_REF:-} ]] || return
  local home=$GITHUB_SERVER_URL/$BENCHBOT_REPOSITORY tag archive file want got
  tag=$(release_tag "$home") || return
  archive=bot_$(platform).tar.gz
  for file in checksums.txt "$archive"; do
    curl --fail --silent --location --retry 2 --max-time 120 --output "$1/$file" "$home/releases/download/$tag/$file" || return
  done
  want=$(awk -v file="$archive" '$2 == file { print $1 }' "$1/checksums.txt")
  got=$("${sha256[@]}" <"$1/$archive")
  if [[ ${got%% *} != "$want" ]]; then
    echo "::warning::$archive of $tag does not match its checksum, so benchbot is built from source"
    return 1
  fi
  tar -xzf "$1/$archive" -C "$1" bot && echo "Using the release $tag."
}

# Names the source by its content, since a branch or a local action has no fixed version.
source_hash() {
  cd "$GITHUB_ACTION_PATH"
  find . \( -name '.?*' -o -name testdata -o -name node_modules -o -path ./docs -o -path ./results -o -path ./bin \) -prune \
    -o -type f ! -name '*_test.go' -print0 | LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | "${sha256[@]}" | cut -c 1-32
}

release() {
  [[ $RUNNER_OS != Windows ]] || fail "benchbot does not support Windows: it needs process groups and FIFOs. Use a Linux or macOS runner."
  # The cache knows an entry by its path too, so this is the same in every job.
  local dir=$RUNNER_TEMP/benchbot-bin
  rm -rf "$dir"
  mkdir -p "$dir"
  output path "$dir/bot"
  if ! download "$dir"; then
    rm -f "$dir/bot"
    output key "benchbot-$(platform)-$(source_hash)"
  fi
}

# Prints a Go that is on the runner already. setup-go would change the Go that the subject's build sees.
find_go() {
  command -v go && return
  printf '%s\n' "${RUNNER_TOOL_CACHE:-/nonexistent}"/go/*/*/bin/go | sort -V | tail -n 1
}

compile() {
  if [[ -x $BENCHBOT ]]; then
    echo "Using a cached build."
    return
  fi
  local go
  go=$(find_go)
  [[ -x $go ]] || fail "benchbot has no release at this ref and found no Go to build it. Use a release, or add actions/setup-go before this step."
  echo "Compiling benchbot, which takes a few minutes. A release starts in seconds."
  # An older Go fetches the toolchain that go.mod asks for, for this command alone.
  env -u GOOS -u GOARCH -u GOROOT -u GOFLAGS GOTOOLCHAIN=auto GOWORK=off "$go" build -C "$GITHUB_ACTION_PATH" -buildvcs=false \
    -ldflags "-s -w" -o "$BENCHBOT" ./cmd/bot
  output compiled true
}

case "${1:-}" in
  release) release ;;
  compile) compile ;;
  *) fail "usage: get-bot.sh release|compile" ;;
esac
