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
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror$, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/egov, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/durable, desc: imports point down }
            - { pkg: os, desc: the law model does no I/O }
            - { pkg: net, desc: the law model does no I/O }
        mirror:
          files: ["**/mirror/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/index, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/cache, desc: imports point down }
        storage:
          files: ["**/mirror/**", "**/index/**", "**/cache/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/sync, desc: imports point down }
        bleve:
          files: ["$all", "!**/index/postings/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/blevesearch, desc: only index/postings leans on bleve }
        below-mcp:
          files: ["**/mirror/**", "**/index/**", "**/cache/**", "**/sync/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp, desc: imports point down }
        read-side:
          files: ["**/mcp/**", "!**/mcp/mcptest/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/sync, desc: the read side never writes the mirror }
        source:
          files: ["**/mcp/source/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp$, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/research, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/wording, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/tools, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/reader, desc: imports point down }
        research:
          files: ["**/mcp/research/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp$, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/wording, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/tools, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/reader, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/egov, desc: it is private to mcp/source }
        wording:
          files: ["**/mcp/wording/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp$, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/tools, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/reader, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/egov, desc: it is private to mcp/source }
        framework:
          files: ["**/mcp/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/tools, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/reader, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/wording, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/research, desc: imports point down }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/source, desc: imports point down }
        front-ends:
          files: ["**/mcp/tools/**", "**/mcp/reader/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/houki-egov/houki-egov-mcp/mirror/egov, desc: it is private to mcp/source }
            - { pkg: github.com/houki-egov/houki-egov-mcp/index, desc: searches go through mcp/research/query }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/tools, desc: the front ends are independent }
            - { pkg: github.com/houki-egov/houki-egov-mcp/mcp/reader, desc: the front ends are independent }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
