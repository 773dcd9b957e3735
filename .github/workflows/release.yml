name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions: {}

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # the release notes list the commits since the last tag
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false # nothing that another run wrote may end up in a release
      - run: go test ./...
      - run: go install github.com/goreleaser/goreleaser/v2@v2.11.2
      - run: goreleaser release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      # Last, so that the tag never names a release whose binaries are missing.
      - run: scripts/move-major-tag.sh "$GITHUB_REF_NAME"
        env:
          GITHUB_TOKEN: ${{ github.token }}
