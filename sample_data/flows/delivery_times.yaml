description: Days from order to delivery, from the shop's orders and the carriers' Parquet file.

operators:
  orders: {type: source, connection: shop, entity: orders}
  deliveries: {type: source, connection: landing, entity: deliveries.parquet}
  joined:
    type: join
    left: orders
    right: deliveries
    condition: orders.id = deliveries.order_id
  timed:
    type: expression
    input: joined
    derive:
      days: datediff(delivered_on, order_date)
  by_carrier:
    type: aggregate
    input: timed
    group_by: [carrier]
    aggregates:
      deliveries: count(*)
      usual_days: round(avg(days), 1)
      late: count_if(days > 5)
  out:
    type: target
    input: by_carrier
    connection: warehouse
    entity: delivery_times
    mode: overwrite
    create: true
