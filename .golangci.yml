version: "2"

run:
  tests: true
  build-tags: [clickhouse, limits]

linters:
  default: standard
  enable: [errorlint, forbidigo, lll, misspell, revive, rowserrcheck, sqlclosecheck, unconvert, unparam]
  settings:
    forbidigo:
      forbid:
        - pattern: ^fmt\.Errorf$
          msg: use phrase.Errorf, so that the error can be translated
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
      # Only programmers read these errors.
      - linters: [forbidigo]
        path: _test\.go$|(^|/)(examples|enginetest|dqtest|golden|generate|phrase)/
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
