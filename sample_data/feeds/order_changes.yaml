type: export                              # each new or changed row once
table: {connection: shop, entity: orders}
key_column: updated_at
location: {connection: reports, entity: order_changes/}
format: parquet
