version: 2
project_name: bot

builds:
  - main: ./cmd/bot
    binary: bot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    mod_timestamp: "{{ .CommitTimestamp }}"
    ldflags:
      - -s -w
      - -X {{ .ModulePath }}/internal/buildinfo.Version=v{{ .Version }}
      - -X {{ .ModulePath }}/internal/buildinfo.Commit={{ .FullCommit }}
      # `bot init` points workflows at the repository that made the release.
      - -X {{ .ModulePath }}/internal/buildinfo.Repository={{ envOrDefault "GITHUB_REPOSITORY" "benchbot/benchbot" }}

# The action downloads these by name, so the names hold no version.
archives:
  - formats: [tar.gz]
    name_template: "bot_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
checksum:
  name_template: checksums.txt

release:
  prerelease: auto
