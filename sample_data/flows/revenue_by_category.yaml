description: Revenue by month and category. Partial pushdown, as the shop filters and joins its own tables.

parameters:
  since: {type: date, default: 2024-07-01, description: The first day that counts.}

operators:
  orders: {type: source, connection: shop, entity: orders}
  lines: {type: source, connection: shop, entity: order_lines}
  products: {type: source, connection: landing, entity: products.csv}
  recent:
    type: filter
    input: orders
    condition: order_date >= :since and status <> 'cancelled'
  sold:
    type: join
    left: recent
    right: lines
    condition: recent.id = lines.order_id
  named:
    type: join
    left: sold
    right: products
    condition: sold.sku = products.sku
  priced:
    type: expression
    input: named
    derive:
      month: trunc(order_date, 'month')
      net: round(quantity * price * (1 - discount), 2)
  totals:
    type: aggregate
    input: priced
    group_by: [month, category]
    aggregates:
      revenue: sum(net)
      units: sum(quantity)
  ranked: {type: sort, input: totals, by: [month, revenue desc]}
  out:
    type: target
    input: ranked
    connection: reports
    entity: revenue_by_category.csv
    mode: overwrite
