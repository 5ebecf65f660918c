version: 1
defaults: {timezone: Asia/Shanghai, owner: sales-data}
suites:
  - name: orders
    table: orders
    where: order_date = ${DATE}
    tags: [nightly]
    rules:
      - {kind: row_count, expect: value > 0}
      - {kind: unique, column: id}
      - name: customer
        kind: references
        column: customer_id
        to: {table: customers, columns: [id]}
        owner: crm
        runbook: https://wiki.example.com/unknown-customers
  - name: customers
    table: customers
    tags: [nightly]
    rules:
      - {kind: unique, column: id}
      - {name: emails, kind: matches, column: email, format: email, strength: weak}
