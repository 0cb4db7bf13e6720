description: Loads the warehouse and writes the reports. This is what `workbench demo` runs.

parameters:
  with_spark: {type: boolean, default: true, description: Also runs the flow that needs Java.}

steps:
  customers: {type: flow, flow: load_customers}
  products: {type: flow, flow: load_products}
  dimensions: {type: merge, after: [customers, products]}
  sales: {type: flow, flow: load_sales, after: dimensions}
  partners: {type: flow, flow: partner_sales, after: products}
  activity: {type: flow, flow: customer_activity}
  revenue: {type: flow, flow: revenue_by_category}
  deliveries: {type: flow, flow: delivery_times}
  marts: {type: build, select: ["tag:marts"]}
  has_spark: {type: decision, condition: ":with_spark"}
  similar: {type: flow, flow: similar_customers, after: has_spark.true}
