description: Customers who may have been entered twice. No database has Spark's soundex, so Spark runs that stage.

operators:
  customers: {type: source, connection: shop, entity: customers}
  sounded:
    type: expression
    input: customers
    derive:
      sound: soundex(name)
      trade: substring_index(name, ' ', -1)
  alike:
    type: aggregate
    input: sounded
    group_by: [city, trade, sound]
    aggregates:
      customers: count(*)
      one: min(name)
      other: max(name)
  twice: {type: filter, input: alike, condition: customers > 1}
  listed: {type: sort, input: twice, by: [city, one]}
  out:
    type: target
    input: listed
    connection: reports
    entity: similar_customers.csv
    mode: overwrite
    allow_empty: true
