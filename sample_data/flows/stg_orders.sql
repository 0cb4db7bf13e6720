/*
description: Each order that was not cancelled, with its value.
tags: [marts]
checks: {once: {unique: order_id}, has_value: amount >= 0}
*/
select o.id as order_id, o.customer_id, o.order_date, sum(l.quantity * l.price * (1 - l.discount)) as amount
from shop.orders o
join shop.order_lines l on l.order_id = o.id
where o.status <> 'cancelled' and l.quantity > 0
group by o.id, o.customer_id, o.order_date
