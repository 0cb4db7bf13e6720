/*
description: What each customer has spent.
tags: [marts]
target: {descriptions: {spent: The value of the customer's orders after discounts.}}
*/
select c.id as customer_id, c.name, c.segment, count(o.order_id) as orders, coalesce(sum(o.amount), 0) as spent
from shop.customers c
left join stg_orders o on o.customer_id = c.id
group by c.id, c.name, c.segment
