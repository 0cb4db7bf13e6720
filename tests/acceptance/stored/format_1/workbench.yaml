format: 1
connections:
  shop: {type: sqlite, path: shop.db}
  mart: {type: sqlite, path: mart.db}
  landing: {type: files, path: landing}
history: {keep: 36500d}
