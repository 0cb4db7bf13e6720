/*
description: The customers and their spending, by segment.
tags: [marts]
mode: view
*/
select segment, count(*) as customers, sum(spent) as spent
from customer_value
group by segment
