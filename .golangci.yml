version: "2"

run:
  tests: true

linters:
  default: standard
  enable: [errorlint, misspell, revive, rowserrcheck, sqlclosecheck, unconvert, unparam]
  settings:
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
