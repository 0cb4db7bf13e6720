connections:
  files: {type: files, path: .}
  # mart: {type: duckdb, path: mart.duckdb}
  # shop:
  #   type: postgres
  #   host: localhost
  #   database: shop
  #   user: etl
  #   password: ${env.SHOP_PASSWORD}
