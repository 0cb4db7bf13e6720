description: Revenue is net of discounts, and leaves out cancelled orders.
flow: revenue_by_category

given:
  orders:
    - {id: 1, order_date: 2024-07-03, status: delivered}
    - {id: 2, order_date: 2024-07-20, status: cancelled}
  lines:
    - {order_id: 1, sku: COF-001, quantity: 10, price: 16.50, discount: 0.10}
    - {order_id: 2, sku: COF-001, quantity: 4, price: 16.50, discount: 0}
  products:
    - {sku: COF-001, category: Coffee}

expect:
  totals:
    - {month: 2024-07-01, category: Coffee, revenue: 148.50, units: 10}
