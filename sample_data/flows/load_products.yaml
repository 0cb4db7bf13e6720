description: The product dimension, which keeps only the present.

operators:
  products:
    type: source
    connection: landing
    entity: products.csv
    schema:
      list_price: decimal(8,2)
  dim_product:
    type: target
    input: products
    connection: warehouse
    entity: dim_product
    mode: merge
    key: [sku]
    create: true
