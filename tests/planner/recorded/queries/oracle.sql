-- select s, t from a inner join b on n = m
SELECT "a"."s", "b"."t" FROM "a" "a" JOIN "b" "b" ON "a"."n" = "b"."m"

-- select s, t from a left join b on n = m
SELECT "a"."s", "b"."t" FROM "a" "a" LEFT JOIN "b" "b" ON "a"."n" = "b"."m"

-- select s, t from a right join b on n = m
SELECT "a"."s", "b"."t" FROM "b" "b" LEFT JOIN "a" "a" ON "a"."n" = "b"."m"

-- select s, t from a full join b on n = m
SELECT "a"."s", "b"."t" FROM "a" "a" FULL JOIN "b" "b" ON "a"."n" = "b"."m"

-- select s from a left semi join b on n = m
SELECT "a"."s" FROM "a" "a" WHERE EXISTS(SELECT 1 FROM "b" "b" WHERE "a"."n" = "b"."m")

-- select s from a left anti join b on n = m
SELECT "a"."s" FROM "a" "a" WHERE NOT EXISTS(SELECT 1 FROM "b" "b" WHERE "a"."n" = "b"."m")

-- select s, t from a cross join b
SELECT "a"."s", "b"."t" FROM "a" "a" JOIN "b" "b" ON 1 = 1

-- select n, m from a join b on s = t
SELECT "a"."n", "b"."m" FROM "a" "a" JOIN "b" "b" ON "a"."s" = "b"."t"

-- select n, m from a join b on s <=> t
SELECT "a"."n", "b"."m" FROM "a" "a" JOIN "b" "b" ON DECODE("a"."s", "b"."t", 1, 0) = 1

-- select n, m from a full join b on n < m
SELECT "a"."n", "b"."m" FROM "a" "a" FULL JOIN "b" "b" ON "a"."n" < "b"."m"

-- select n from a left semi join (select m from b where t = 'x') on n = m and d > m
SELECT "a"."n" FROM "a" "a" WHERE EXISTS(SELECT 1 FROM "b" "b" WHERE "b"."t" = 'x' AND "a"."n" = "b"."m" AND "a"."d" > "b"."m")

-- select n from a where n not in (select m from b)
WITH "_q" AS (SELECT COUNT(*) AS "rows", COUNT("b_2"."m") AS "known" FROM "b" "b_2") SELECT "a"."n" FROM "a" "a" JOIN "_q" "q" ON 1 = 1 WHERE NOT ("q"."rows" > 0 AND ("a"."n" IS NULL OR "q"."known" < "q"."rows")) AND NOT EXISTS(SELECT 1 FROM "b" "b_3" WHERE "a"."n" = "b_3"."m")

-- select n, one from a left join (select m, 1 one from b) on n = m
WITH "_q" AS (SELECT "b"."m", 1 AS "one" FROM "b" "b") SELECT "a"."n", "q"."one" FROM "a" "a" LEFT JOIN "_q" "q" ON "a"."n" = "q"."m"

-- select n, s from a union distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" "a" UNION SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" "b") SELECT "q"."n", "q"."s" FROM "_q" "q"

-- select n, s from a union all select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" "a" UNION ALL SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" "b") SELECT "q"."n", "q"."s" FROM "_q" "q"

-- select n, s from a except distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s", 0 AS "part" FROM "a" "a" UNION ALL SELECT "b"."m" AS "n", "b"."t" AS "s", 1 AS "part" FROM "b" "b"), "_q_2" AS (SELECT "q"."n", "q"."s", CAST(SUM("q"."part") AS NUMBER(19)) AS "parts" FROM "_q" "q" GROUP BY "q"."n", "q"."s") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" "q_2" WHERE "q_2"."parts" = 0

-- select n, s from a except all select m, t from b
WITH "_rows" AS (SELECT "a"."n", "a"."s", ROW_NUMBER() OVER (PARTITION BY "a"."n", "a"."s" ORDER BY "a"."s" NULLS FIRST) AS "copy" FROM "a" "a"), "_rows_2" AS (SELECT "b"."m" AS "n", "b"."t" AS "s", ROW_NUMBER() OVER (PARTITION BY "b"."m", "b"."t" ORDER BY "b"."t" NULLS FIRST) AS "copy" FROM "b" "b"), "_q" AS (SELECT "rows"."n", "rows"."s", "rows"."copy", 0 AS "part" FROM "_rows" "rows" UNION ALL SELECT "rows_2"."n", "rows_2"."s", "rows_2"."copy", 1 AS "part" FROM "_rows_2" "rows_2"), "_q_2" AS (SELECT "q"."n", "q"."s", "q"."copy", CAST(SUM("q"."part") AS NUMBER(19)) AS "parts" FROM "_q" "q" GROUP BY "q"."n", "q"."s", "q"."copy") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" "q_2" WHERE "q_2"."parts" = 0

-- select n, s from a intersect distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s", 0 AS "part" FROM "a" "a" UNION ALL SELECT "b"."m" AS "n", "b"."t" AS "s", 1 AS "part" FROM "b" "b"), "_q_2" AS (SELECT "q"."n", "q"."s", COUNT(DISTINCT "q"."part") AS "parts" FROM "_q" "q" GROUP BY "q"."n", "q"."s") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" "q_2" WHERE "q_2"."parts" = 2

-- select n, s from a intersect all select m, t from b
WITH "_rows" AS (SELECT "a"."n", "a"."s", ROW_NUMBER() OVER (PARTITION BY "a"."n", "a"."s" ORDER BY "a"."s" NULLS FIRST) AS "copy" FROM "a" "a"), "_rows_2" AS (SELECT "b"."m" AS "n", "b"."t" AS "s", ROW_NUMBER() OVER (PARTITION BY "b"."m", "b"."t" ORDER BY "b"."t" NULLS FIRST) AS "copy" FROM "b" "b"), "_q" AS (SELECT "rows"."n", "rows"."s", "rows"."copy", 0 AS "part" FROM "_rows" "rows" UNION ALL SELECT "rows_2"."n", "rows_2"."s", "rows_2"."copy", 1 AS "part" FROM "_rows_2" "rows_2"), "_q_2" AS (SELECT "q"."n", "q"."s", "q"."copy", COUNT(DISTINCT "q"."part") AS "parts" FROM "_q" "q" GROUP BY "q"."n", "q"."s", "q"."copy") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" "q_2" WHERE "q_2"."parts" = 2

-- (select n from a order by n limit 2) union all select m from b
WITH "_q" AS (SELECT "a"."n" FROM "a" "a" ORDER BY "a"."n" NULLS FIRST FETCH FIRST 2 ROWS ONLY), "_q_2" AS (SELECT "q"."n" FROM "_q" "q" UNION ALL SELECT "b"."m" AS "n" FROM "b" "b") SELECT "q_2"."n" FROM "_q_2" "q_2"

-- select distinct s, day from a
SELECT "a"."s", "a"."day" FROM "a" "a" GROUP BY "a"."s", "a"."day"

-- select s, count(*) c, sum(d) total from a group by s having count(*) > 1
WITH "_q" AS (SELECT "a"."s", COUNT(*) AS "count", CAST(SUM("a"."d") AS NUMBER(19, 2)) AS "sum" FROM "a" "a" GROUP BY "a"."s") SELECT "q"."s", "q"."count" AS "c", "q"."sum" AS "total" FROM "_q" "q" WHERE "q"."count" > 1

-- select count(*) c from a
SELECT COUNT(*) AS "c" FROM "a" "a"

-- select n, row_number() over (partition by s order by day desc) place from a
SELECT "a"."n", ROW_NUMBER() OVER (PARTITION BY "a"."s" ORDER BY "a"."day" DESC NULLS LAST) AS "place" FROM "a" "a"

-- select sum(d) over (order by n rows between 1 preceding and current row) total from a
SELECT CAST(SUM("a"."d") OVER (ORDER BY "a"."n" NULLS FIRST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS NUMBER(19, 2)) AS "total" FROM "a" "a"

-- select n from (select n, rank() over (order by s nulls last) place from a) where place = 1
WITH "_q" AS (SELECT "a"."n", RANK() OVER (ORDER BY "a"."s") AS "place" FROM "a" "a") SELECT "q"."n" FROM "_q" "q" WHERE "q"."place" = 1

-- select n from a limit 3
SELECT "a"."n" FROM "a" "a" FETCH FIRST 3 ROWS ONLY

-- select n from a limit 0
SELECT "a"."n" FROM "a" "a" FETCH FIRST 0 ROWS ONLY

-- select n from a order by s desc, day nulls last limit 3 offset 2
SELECT "a"."n" FROM "a" "a" ORDER BY "a"."s" DESC NULLS LAST, "a"."day" OFFSET 2 ROWS FETCH FIRST 3 ROWS ONLY

-- select n from (select n from a order by n limit 3) where n > 1
WITH "_q" AS (SELECT "a"."n" FROM "a" "a" ORDER BY "a"."n" NULLS FIRST FETCH FIRST 3 ROWS ONLY) SELECT "q"."n" FROM "_q" "q" WHERE "q"."n" > 1

-- select n from a where n <> 0 and 10 % n = 1
REFUSED Oracle cannot compute 10 % n: no form of it there is known to agree with Spark

-- select n from a join b on n = m where 10 % n = 1
REFUSED Oracle cannot compute 10 % n: no form of it there is known to agree with Spark

-- select n from (select n from a group by n having count(*) > 1) where 10 % n = 1
REFUSED Oracle cannot compute 10 % n: no form of it there is known to agree with Spark

-- select n from a where rand() < 0.5
REFUSED Oracle cannot compute rand(): no form of it there is known to agree with Spark

-- with c as (select n from a) select x.n, y.n k from c x join c y on x.n < y.n
SELECT "q"."n", "q_2"."n" AS "k" FROM "a" "q" JOIN "a" "q_2" ON "q"."n" < "q_2"."n"

-- with c as (select n, count(*) k from a group by n) select x.n from c x join c y on x.n = y.k
WITH "_q" AS (SELECT "a"."n", COUNT(*) AS "k" FROM "a" "a" GROUP BY "a"."n") SELECT "q_2"."n" FROM "_q" "q_2" JOIN "_q" "q_3" ON "q_2"."n" = "q_3"."k"

-- select 1 one, 'x' letter
WITH "_q" AS (SELECT 1 AS "one" FROM dual) SELECT 1 AS "one", 'x' AS "letter" FROM "_q" "q"

-- select * from values (1, 'x'), (2, null) as v (n, s)
WITH "_q" AS (SELECT 1 AS "col1", 'x' AS "col2" FROM dual UNION ALL SELECT 2 AS "col1", CAST(NULL AS VARCHAR2(4000)) AS "col2" FROM dual) SELECT "q"."col1" AS "n", "q"."col2" AS "s" FROM "_q" "q"

-- select n, at, part from a lateral view posexplode(split(s, ',')) v as at, part
REFUSED Oracle does not flatten arrays

-- select n, part from a lateral view outer explode(split(s, ',')) v as part
REFUSED Oracle does not flatten arrays

-- select n as long_name_long_name_long_name_long_name_long_name_long_name_long_name_long_name_ from a
SELECT "a"."n" AS "long_name_long_name_long_name_" FROM "a" "a"

-- keys sent for n
SELECT "a"."n", "a"."s", "a"."d", "a"."day" FROM "a" "a" WHERE "a"."n" IN (:keys_1)
:keys_1 is "a"."n" IN (1, 2)

-- keys sent for s
SELECT "a"."n", "a"."s", "a"."d", "a"."day" FROM "a" "a" WHERE "a"."s" IN (:keys_1)
:keys_1 is "a"."s" IN ('x', 'O''B', 'é\')

-- keys sent for d
SELECT "a"."n", "a"."s", "a"."d", "a"."day" FROM "a" "a" WHERE "a"."d" IN (:keys_1)
:keys_1 is "a"."d" IN (1.50)

-- keys sent for day
SELECT "a"."n", "a"."s", "a"."d", "a"."day" FROM "a" "a" WHERE "a"."day" IN (:keys_1)
:keys_1 is "a"."day" IN (TO_DATE('2024-02-29', 'YYYY-MM-DD'))
