operators:
  orders: {type: source, connection: here, entity: orders.csv}
  out: {type: target, input: orders, connection: out, entity: held.csv, mode: append}
