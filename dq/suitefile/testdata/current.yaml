# Every key of the format today. A new key goes here, and never into version1.yaml.
$schema: ../schema.json
version: 1
formats:
  order_no: 'ORD-\d{10}'
templates:
  at_least: {kind: between, min: "${floor}", params: {floor: 0}}
elements:
  mobile: [{kind: matches, format: cn_mobile}, {kind: not_null, strength: weak}]
defaults:
  timezone: Asia/Shanghai
  owner: data-platform
  params: {region: north, floor: 0}
suites:
  - name: orders
    description: The day's orders
    owner: sales
    tags: [sales, daily]
    source: warehouse
    table: sales.orders
    where: region = ${region}
    time_column: created_at
    period: 1h
    params: {floor: 1.5, shops: [1, "2"], lag: {duration: 2h}, since: 2026-01-01}
    series: ${region}
    group_by: [shop]
    sample: 10%
    session: [SET work_mem = '64MB']
    allow_no_data: true
    rules:
      - name: volume
        kind: row_count
        description: There are $[default] orders
        where: [status <> 'test', amount > 0]
        scope: table
        group_by: [channel]
        expect: value > 0 and change(value, 7d) within 50%
        warn_if: not forecast(value)
        baseline: {runs: passed, missing: fail, zero: fail, signed: true, sensitivity: high}
        strength: weak
        dimension: timeliness
        weight: 2.5
        tags: [volume]
        disabled: true
        allow_no_data: true
      - {kind: not_null, columns: [id, customer_id], alert_if: failed > 3}
      - {kind: between, column: amount, min: 0, max: 10000.01, min_exclusive: true, max_exclusive: true, nulls: fail}
      - {kind: in, column: status, values: [new, 010, 7, "8", null, "${extra}", "$${kept}", {date: 2026-01-05}]}
      - {kind: complete, columns: [street, city], missing: [null, n/a, -1.0]}
      - {kind: matches, column: order_no, format: order_no}
      - {kind: matches, column: legacy_no, format: {name: order_no, pattern: '\d{8}'}}
      - {kind: not_matches, column: note, pattern: '\s*'}
      - {kind: contains, column: email, keyword: "@"}
      - {kind: date_format, column: day, layouts: [yyyyMMdd]}
      - {kind: compare, column: shipped_at, op: ">=", other: paid_at}
      - {kind: percentile, column: amount, p: 0.95}
      - {kind: freshness, column: created_at, as_of: end, expect: value < 2h}
      - {kind: schema, columns: {id: integer}, exact: true}
      - {kind: schema, types: {note: text}}
      - {kind: sql_value, sql: select 1, failed_rows_sql: select 2, inverse: true, first_row: true}
      - {kind: same_aggregate, aggregate: sum, column: amount, to: {table: ledger, where: 1=1}}
      - kind: same_rows
        key: [id]
        columns: [amount, tax]
        tolerance: {"*": 0.01, tax: 0.5}
        to: {source: oltp, table: orders, key: [order_id], columns: [total, vat], where: 1=1}
      - {kind: same_rows, key: id, columns: amount, tolerances: {amount: 1}, to: {table: copy, where: 1=1}}
      - {template: at_least, column: quantity, params: {floor: 1}}
      - {template: {name: at_least, rule: {kind: positive}}, column: price}
      - {element: mobile, column: phone}
      - {element: {name: mobile, rules: [{kind: not_empty}]}, column: fax}
  - name: loaded
    tables: [refunds, returns]
    rules: [{kind: row_count}]
  - name: recent
    query: select * from orders
    rules: [{kind: unique, column: id}]
  - table: prices
    read_as: {since: yyyyMMdd, doc.price: number}
    time_column: since
    recheck: 3
    rules:
      - {kind: unique, column: sku, against: table, quarantine: not_passed, quarantine_columns: [sku, since]}
      - {kind: no_gaps, column: created_at, step: 15m}
      - {kind: no_overlaps, columns: [since, until], key: sku, end_inclusive: true}
      - {kind: drift, column: price, of: [nulls, numbers]}
      - {kind: schema_change}
      - {kind: schema, exact_types: {price: "decimal(12,2)"}, forbidden: ["*_password"]}
      - {kind: freshness, column: since, as_of: period}
      - {kind: positive, column: price, group_by: shop, pool_below: 30}
      - {kind: row_count, group_by: shop, skip_below: 0.5%}
      - {kind: sum, column: price, expect: value >= forecast, baseline: {tolerance: 12.5%}}
      - kind: avg
        column: price
        expect: change(value, last run) within 10% and change(value, previous working day) within 20%
        warn_if: delta(value, previous month end) > 1 or delta(value, 1y) > 2 or delta(value, median 7d) > 3
      - {kind: not_null, matching: {names: ["*_id"], types: [integer, text], except: [parent_id], limit: 5}}
  - matching: {schema: sales, names: ["ods_*"], except: ["*_old"], time_columns: [created_at, "*_date"]}
    calendar: {holidays: [2026-10-01], workdays: [2026-10-10], closed: [2026-12-25], weekend: [sat, sun]}
    monitor: {except: ["tmp_*"], without: [repeats, nulls], sensitivity: low}
  - {table: visits, calendar: {}, monitor: true}
  - {table: shifts, calendar: {weekend: []}, monitor: true}
  - table: payments
    formerly: [pay]
    remarks: {备注: 月结}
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
