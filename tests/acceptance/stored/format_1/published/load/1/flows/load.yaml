operators:
  orders: {type: source, connection: shop, entity: orders, incremental: {column: changed}}
  out: {type: target, input: orders, connection: mart, entity: orders, mode: append, create: true}
