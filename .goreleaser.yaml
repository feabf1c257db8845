version: 2

builds:
  - main: ./cmd/houki-egov-mcp
    binary: houki-egov-mcp
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # The manual travels with the binary, for those who cannot look it up.
    files: [LICENSE, NOTICE.md, README.md, README.ja.md, CHANGELOG.md, docs/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
