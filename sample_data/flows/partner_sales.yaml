description: A reseller's monthly files, whose columns are renamed, added and reordered from month to month.

operators:
  files:
    type: source
    connection: landing
    entity: partners/*.csv
    file_name_column: source_file
    columns:                              # applied file by file, so that the months line up
      - exclude: "*_tmp"
      - {rename: "*_*", to: "$2", case: lower}
    schema:
      units: int
      amount: decimal(10,2)
  products: {type: source, connection: landing, entity: products.csv}
  checked:
    type: check
    input: files
    max_rejects: 5%
    rules:
      positive_amount: amount > 0
      known_product: {exists: products, condition: files.sku = products.sku}
  sales:
    type: target
    input: checked.passed
    connection: warehouse
    entity: partner_sales
    mode: merge
    key: [ref]
    create: true                          # a column that appears in a later month is added
  rejects:
    type: target
    input: checked.rejected
    connection: reports
    entity: partner_rejects.csv
    mode: overwrite
    allow_empty: true
