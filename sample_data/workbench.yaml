# A made-up wholesaler of coffee and café supplies. Nothing here needs a server.
format: 1

connections:
  shop: {type: sqlite, path: shop.sqlite}              # customers, orders, order_lines
  landing: {type: files, path: landing}                # products, deliveries, partners/, stock/
  warehouse: {type: duckdb, path: warehouse.duckdb}    # made by the first run
  reports: {type: files, path: reports}

default_connection: warehouse                          # of the flows in SQL files

schedules:                                             # run by `workbench scheduler`
  nightly: {run: main, cron: "30 2 * * *", timezone: Europe/London}
