version: "2"

run:
  timeout: 15m
  build-tags: [smoke]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      check-type-assertions: true
      exclude-functions: # these complete their receiver and return it
        - (*github.com/houki-egov/houki-egov-mcp/mcp.Error).WithActions
        - (*github.com/houki-egov/houki-egov-mcp/mcp.Error).WithHint
    # Imports point down the layout and never up. Tests may use the whole server.
    depguard:
      rules:
        law:
          files: ["**/mirror/law/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: os, desc: the law model does no I/O }
            - { pkg: net, desc: the law model does no I/O }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror$, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/egov, desc: imports point down }
        storage:
          files: ["**/mirror/**", "**/index/**", "**/cache/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/sync, desc: imports point down }
        below-mcp:
          files: ["**/mirror/**", "**/index/**", "**/cache/**", "**/sync/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp, desc: imports point down }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
