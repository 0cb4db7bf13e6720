parameters:
  note: {type: string}
steps:
  once: {type: sql, connection: shop, statement: insert into notes values ('once')}
  later: {type: sql, connection: shop, after: once, statement: "insert into missing values (:note)"}
