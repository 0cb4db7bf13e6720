operators:
  orders: {type: source, connection: here, entity: orders.csv, incremental: {column: changed, key: id}}
  out: {type: target, input: orders, connection: out, entity: orders.csv, mode: append}
