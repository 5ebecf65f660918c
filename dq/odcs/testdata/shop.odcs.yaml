apiVersion: v3.1.0
kind: DataContract
id: shop
version: 1.0.0
status: active
tags: [sales]
team:
  name: platform
  members:
    - {username: checkout, role: Owner}
schema:
  - id: orders_table
    name: orders
    physicalName: order_lines
    description: One row for each line of an order
    properties:
      - {name: line, logicalType: integer, primaryKey: true, primaryKeyPosition: 2}
      - {name: order, physicalName: order_no, logicalType: string, primaryKey: true, primaryKeyPosition: 1}
      - name: customer
        physicalName: customer_id
        logicalType: integer
        required: true
        relationships:
          - to: customers.id
      - name: amount
        logicalType: number
        logicalTypeOptions:
          exclusiveMinimum: 0
          maximum: 10000.50
      - name: status
        logicalType: string
        quality:
          - id: known_status
            metric: invalidValues
            arguments:
              validValues: [new, paid]
            mustBeLessThan: 1
            unit: percent
            severity: warning
            dimension: conformity
    quality:
      - metric: rowCount
        mustBeBetween: [0, 100]
      - type: text
        description: Orders are reviewed every month.
  - name: customers
    properties:
      - {name: id, logicalType: integer, unique: true}
      - name: email
        logicalType: string
        logicalTypeOptions: {format: email}
