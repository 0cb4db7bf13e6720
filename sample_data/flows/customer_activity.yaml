description: Orders per customer. Full pushdown, since the sources and the target are in one database.

parameters:
  since: {type: date, default: 2024-01-01, description: The first day that counts.}

operators:
  orders: {type: source, connection: shop, entity: orders}
  customers: {type: source, connection: shop, entity: customers}
  delivered:
    type: filter
    input: orders
    condition: status = 'delivered' and order_date >= :since
  joined:
    type: join
    left: delivered
    right: customers
    condition: delivered.customer_id = customers.id
  activity:
    type: aggregate
    input: joined
    group_by: [customer_id, name, segment]
    aggregates:
      orders: count(*)
      first_order: min(order_date)
      last_order: max(order_date)
  out:
    type: target
    input: activity
    connection: shop
    entity: customer_activity
    mode: overwrite
    create: true
