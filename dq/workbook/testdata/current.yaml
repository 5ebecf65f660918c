# Every field and kind that a workbook can hold today. A new one goes here, and never into version1.yaml.
version: 1
formats: {sku: '[A-Z]{3}-\d{4}', spare: 'x+'}
templates:
  capped: {kind: between, max: "${cap}", params: {cap: 100}}
  capped_weakly: {template: capped, strength: weak}
elements:
  postcode: [{kind: matches, format: cn_postal_code}, {kind: not_null, name: given}]
suites:
  - name: stock
    description: "Stock levels,\nhour by hour"
    owner: logistics
    tags: [stock, "a, b"]
    source: depot
    table: '"Main".stock'
    where: site = ${site}
    time_column: counted_at
    read_as: {counted_at: "dd/MM/yyyy HH:mm", "doc.items[*].price": number}
    period: 1h
    recheck: 2
    timezone: Europe/Paris
    params: {site: Lyon, cap: 2.5, bins: [1, "2", null], none: [], lag: {duration: 90m}, since: 2026-02-01}
    series: ${site}
    group_by: [aisle]
    sample: 12.5%
    session: [SET a = 1, SET b = 2]
    allow_no_data: true
    rules:
      - name: =volume
        kind: row_count
        description: "\t$[default] rows "
        where: ["bin <> 'x'", "units > 0"]
        scope: table
        group_by: [bin]
        expect: value > 0 and change(value, mean 7d) within 30%
        warn_if: not forecast(value)
        baseline: {runs: passed, missing: zero, zero: fail, signed: true, sensitivity: low}
        strength: weak
        dimension: timeliness
        weight: 0.5
        tags: [volume]
        disabled: true
        allow_no_data: true
      - {kind: not_null, columns: [id, "Phone No.", 'a"b', 订单号], alert_if: failed > 3, strength: strong, dimension: completeness}
      - {kind: is_null, column: deleted_at, dimension: validity}
      - {kind: not_empty, column: label, dimension: accuracy}
      - {kind: complete, columns: [street, city], missing: [null, "", n/a, -1], dimension: consistency}
      - {kind: between, column: units, min: -1, max: 123456789012345678.5, min_exclusive: true, max_exclusive: true, nulls: fail}
      - {kind: between, column: counted_at, min: 2026-01-05, max: "${end}"}
      - {kind: positive, column: price, quarantine: divert}
      - {kind: negative, column: rebate}
      - {kind: zero, column: debt}
      - {kind: in, column: state, values: [new, 007, 7, "7", null, "", hive_none, "a，b", " a", true, "${extra}", "$${kept}", {percent: 5%}]}
      - {kind: not_in, column: id, values: [110101199003070000]}
      - {kind: matches, column: sku, format: sku}
      - {kind: matches, column: old_sku, format: {name: sku, pattern: '\d{6}'}}
      - {kind: not_matches, column: note, pattern: '_x000D_\s*'}
      - {kind: contains, column: email, keyword: "@"}
      - {kind: not_contains, column: email, keyword: " "}
      - {kind: length, column: sku, min: 8, max: 8}
      - {kind: no_whitespace, column: sku}
      - {kind: date_format, column: day, layouts: [yyyyMMdd, "yyyy-MM-dd HH:mm:ss"]}
      - {kind: compare, column: units, op: "=", other: expected}
      - {kind: satisfies, sql: '"a" > "b"'}
      - {kind: references, column: sku, to: {table: products}}
      - {kind: unique, columns: [site, sku], dimension: uniqueness}
      - {kind: readable, column: counted_at}
      - {kind: date_format, column: seen, layouts: [rfc3339, "MMM d, yyyy"]}
      - {kind: primary_key, column: id, against: table, quarantine: not_passed, quarantine_columns: [id, "Phone No."]}
      - {kind: no_gaps, column: at, step: 15m}
      - {kind: no_overlaps, columns: [since, until], key: [site, sku], end_inclusive: true}
      - {kind: count, column: a}
      - {kind: distinct_count, column: a}
      - {kind: sum, column: a}
      - {kind: avg, column: a}
      - {kind: avg_all_rows, column: a}
      - {kind: min, column: a}
      - {kind: max, column: a}
      - {kind: stddev, column: a}
      - {kind: median, column: a}
      - {kind: percentile, column: a, p: 0.99}
      - {kind: min_length, column: a}
      - {kind: max_length, column: a}
      - {kind: freshness, column: counted_at, as_of: end, expect: value < 30m}
      - {kind: schema, columns: {id: integer, "a: b": text}, exact: true}
      - {kind: sql_rows, sql: "select *\nfrom @[tableName]"}
      - {kind: sql_value, sql: select 1, failed_rows_sql: select 2, inverse: true, first_row: true}
      - {kind: same_aggregate, aggregate: sum, column: units, to: {table: ledger, where: 1=1}}
      - kind: same_rows
        key: [id]
        columns: [units, price]
        tolerance: {"*": 0.01, price: 0.5}
        to: {source: erp, table: stock, key: [stock_id], columns: [quantity, cost], where: 1=1}
      - {kind: same_rows, key: id, columns: units, tolerance: 1, to: {table: copy, where: 1=1}}
      - {kind: drift, column: state, of: [categories, shapes], to: {table: plan, where: 1=1}}
      - {kind: schema_change}
      - {kind: schema, exact_types: {price: "decimal(12,2)"}, forbidden: ["*_password", "[a-c]?"]}
      - {kind: freshness, column: counted_at, as_of: period}
      - {kind: positive, column: units, pool_below: 2.5%}
      - {kind: negative, column: units, skip_below: 30}
      - {kind: sum, column: rebate, expect: value <= forecast, baseline: {tolerance: 12.5%}}
      - kind: avg
        column: rebate
        expect: change(value, last run) within 10% and change(value, previous working day) within 20%
        warn_if: delta(value, previous month end) > 1 or delta(value, 1y) > 2 or delta(value, median 9 periods) > 3
      - {kind: not_null, matching: {names: ["*_id", "[xy]"], types: [integer, text], except: [parent_id], limit: 5}}
      - {element: postcode, matching: {names: "*"}}
      - {template: capped_weakly, column: units, params: {cap: 9}}
      - {template: {name: capped, rule: {kind: positive}}, column: weight}
      - {element: postcode, column: zip}
  - {table: returns, rules: [{kind: row_count}]}
  - {table: returns, period: 1w, rules: [{kind: unique, column: id}]}
  - {name: recent, query: select * from returns, rules: [{kind: unique, column: id}]}
  - matching: {schema: depot, names: ["ods_*", "dim_?"], except: ["*_old"], time_columns: [created_at, "*_date"]}
    calendar: {holidays: [2026-10-01, 2026-10-02], workdays: [2026-10-10], closed: [2026-12-25], weekend: [fri, sat]}
    monitor: {except: ["tmp_*"], without: [repeats, nulls], sensitivity: low}
    rules: [{kind: row_count}, {kind: schema, forbidden: "*_password"}]
  - {matching: {names: "*"}, monitor: true}
  - {name: staged, matching: {names: "*"}, rules: [{kind: row_count}]}
  - {table: visits, calendar: {}, monitor: true}
  - {table: shifts, calendar: {weekend: []}, monitor: true}
  - table: payments
    owner: finance
    formerly: [pay]
    disabled: true
    depends_on: [visits]
    wait: {deadline: 2h, every: 5m, until: "EXISTS (SELECT 1 FROM loads WHERE day = ${DATE})"}
    packs: 2
    merging: false
    retries: 0
    rule_timeout: 30s
    run_timeout: 1h30m
    rules:
      - kind: unique
        column: id
        owner: ledger
        runbook: https://wiki.example.com/payments?rule=1
        metadata: {ticket: DQ-7, tier: 1, board: "https://example.com/a, b"}
        formerly: ["unique(no, line)"]
        remarks: {备注: 财务要求, "# Ticket": 7}
  - {table: fees, remarks: {备注: 月结}, merging: true, retries: 3, rules: [{kind: row_count}]}
