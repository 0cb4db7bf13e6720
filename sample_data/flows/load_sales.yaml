description: The sales facts. Takes the orders that changed since the last run, and sets wrong lines aside.

operators:
  orders:
    type: source
    connection: shop
    entity: orders
    incremental: {column: updated_at}
  lines: {type: source, connection: shop, entity: order_lines}
  customers:
    type: source
    connection: warehouse
    entity: dim_customer
    columns:
      - include: [customer_key, customer_id, valid_from, valid_to]
  products: {type: source, connection: warehouse, entity: dim_product}
  sold:
    type: join
    left: orders
    right: lines
    condition: orders.id = lines.order_id
  checked:
    type: check
    input: sold
    max_rejects: 10
    rules:
      positive_quantity: quantity > 0
      known_product: {exists: products, condition: sold.sku = products.sku}
  with_customer:
    description: The version of the customer that held on the day of the order.
    type: lookup
    input: checked.passed
    lookup: customers
    missing: fail
    condition: >-
      orders.customer_id = customers.customer_id
      and valid_from < order_date + 1 and (valid_to is null or valid_to >= order_date + 1)
  priced:
    type: expression
    input: with_customer
    derive:
      net: cast(round(quantity * price * (1 - discount), 2) as decimal(12,2))
    columns:
      - include: [order_id, line, order_date, status, customer_key, sku, quantity, net]
  fact_sales:
    type: target
    input: priced
    connection: warehouse
    entity: fact_sales
    mode: merge
    key: [order_id, line]
    create: true
  rejects:
    type: target
    input: checked.rejected
    connection: warehouse
    entity: rejected_sales
    mode: append
    create: true
