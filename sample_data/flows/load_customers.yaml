description: The customer dimension. A new segment or city begins a new version; a new spelling of the name does not.

operators:
  customers:
    type: source
    connection: shop
    entity: customers
    incremental: {column: updated_at}
    columns:
      - {rename: id, to: customer_id}
  dim_customer:
    type: target
    input: customers
    connection: warehouse
    entity: dim_customer
    mode: scd2
    key: [customer_id]
    track: [segment, city, country]
    effective: updated_at
    surrogate_key: customer_key
    create: true
