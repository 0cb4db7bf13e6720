type: load                                # each new file once
location: {connection: landing, entity: "stock/*.csv"}
table: {connection: warehouse, entity: stock_counts}
create: true
interval: 15m
