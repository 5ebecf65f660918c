version: "2"

run:
  tests: true

linters:
  default: standard
  enable: [errorlint, lll, misspell, revive, rowserrcheck, sqlclosecheck, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: blank-imports
        - name: error-naming
        - name: receiver-naming
        - name: var-naming
  exclusions:
    rules:
      # A table of cases is easier to read with one case on each line.
      - linters: [lll]
        path: _test\.go$
      # A deferred Close has nobody to report to. Where its error matters, as
      # after writing, the code calls it directly.
      - linters: [errcheck]
        source: '^\s*defer \S+\.Close\(\)'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/assay/assay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
