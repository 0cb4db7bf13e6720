type: load
location: {connection: landing, entity: "*.csv"}
table: {connection: mart, entity: stock}
create: true
