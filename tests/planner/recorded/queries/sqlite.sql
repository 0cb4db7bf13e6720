-- select s, t from a inner join b on n = m
SELECT "a"."s", "b"."t" FROM "a" AS "a" JOIN "b" AS "b" ON "a"."n" = "b"."m"

-- select s, t from a left join b on n = m
SELECT "a"."s", "b"."t" FROM "a" AS "a" LEFT JOIN "b" AS "b" ON "a"."n" = "b"."m"

-- select s, t from a right join b on n = m
SELECT "a"."s", "b"."t" FROM "b" AS "b" LEFT JOIN "a" AS "a" ON "a"."n" = "b"."m"

-- select s, t from a full join b on n = m
SELECT "a"."s", "b"."t" FROM "a" AS "a" FULL JOIN "b" AS "b" ON "a"."n" = "b"."m"

-- select s from a left semi join b on n = m
SELECT "a"."s" FROM "a" AS "a" WHERE EXISTS(SELECT 1 FROM (SELECT 1) AS "one_row" JOIN "b" AS "b" ON 1 = 1 WHERE "a"."n" = "b"."m")

-- select s from a left anti join b on n = m
SELECT "a"."s" FROM "a" AS "a" WHERE NOT EXISTS(SELECT 1 FROM (SELECT 1) AS "one_row" JOIN "b" AS "b" ON 1 = 1 WHERE "a"."n" = "b"."m")

-- select s, t from a cross join b
SELECT "a"."s", "b"."t" FROM "a" AS "a" JOIN "b" AS "b" ON 1 = 1

-- select n, m from a join b on s = t
SELECT "a"."n", "b"."m" FROM "a" AS "a" JOIN "b" AS "b" ON "a"."s" = "b"."t"

-- select n, m from a join b on s <=> t
SELECT "a"."n", "b"."m" FROM "a" AS "a" JOIN "b" AS "b" ON "a"."s" IS "b"."t"

-- select n, m from a full join b on n < m
SELECT "a"."n", "b"."m" FROM "a" AS "a" FULL JOIN "b" AS "b" ON "a"."n" < "b"."m"

-- select n from a left semi join (select m from b where t = 'x') on n = m and d > m
SELECT "a"."n" FROM "a" AS "a" WHERE EXISTS(SELECT 1 FROM (SELECT 1) AS "one_row" JOIN "b" AS "b" ON 1 = 1 WHERE "b"."t" = 'x' AND "a"."n" = "b"."m" AND ROUND("a"."d", 2) > "b"."m")

-- select n from a where n not in (select m from b)
WITH "_q" AS (SELECT CAST(COUNT(*) AS INTEGER) AS "rows", CAST(COUNT("b_2"."m") AS INTEGER) AS "known" FROM "b" AS "b_2") SELECT "a"."n" FROM "a" AS "a" JOIN "_q" AS "q" ON 1 = 1 WHERE NOT ("q"."rows" > 0 AND ("a"."n" IS NULL OR "q"."known" < "q"."rows")) AND NOT EXISTS(SELECT 1 FROM (SELECT 1) AS "one_row" JOIN "b" AS "b_3" ON 1 = 1 WHERE "a"."n" = "b_3"."m")

-- select n, one from a left join (select m, 1 one from b) on n = m
WITH "_q" AS (SELECT "b"."m", 1 AS "one" FROM "b" AS "b") SELECT "a"."n", "q"."one" FROM "a" AS "a" LEFT JOIN "_q" AS "q" ON "a"."n" = "q"."m"

-- select n, s from a union distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" AS "a" UNION SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" AS "b") SELECT "q"."n", "q"."s" FROM "_q" AS "q"

-- select n, s from a union all select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" AS "a" UNION ALL SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" AS "b") SELECT "q"."n", "q"."s" FROM "_q" AS "q"

-- select n, s from a except distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" AS "a" EXCEPT SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" AS "b") SELECT "q"."n", "q"."s" FROM "_q" AS "q"

-- select n, s from a except all select m, t from b
WITH "_rows" AS (SELECT "a"."n", "a"."s", CAST(ROW_NUMBER() OVER (PARTITION BY "a"."n", "a"."s" ORDER BY "a"."s") AS INTEGER) AS "copy" FROM "a" AS "a"), "_rows_2" AS (SELECT "b"."m" AS "n", "b"."t" AS "s", CAST(ROW_NUMBER() OVER (PARTITION BY "b"."m", "b"."t" ORDER BY "b"."t") AS INTEGER) AS "copy" FROM "b" AS "b"), "_q" AS (SELECT "rows"."n", "rows"."s", "rows"."copy", 0 AS "part" FROM "_rows" AS "rows" UNION ALL SELECT "rows_2"."n", "rows_2"."s", "rows_2"."copy", 1 AS "part" FROM "_rows_2" AS "rows_2"), "_q_2" AS (SELECT "q"."n", "q"."s", "q"."copy", SUM("q"."part") AS "parts" FROM "_q" AS "q" GROUP BY "q"."n", "q"."s", "q"."copy") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" AS "q_2" WHERE "q_2"."parts" = 0

-- select n, s from a intersect distinct select m, t from b
WITH "_q" AS (SELECT "a"."n", "a"."s" FROM "a" AS "a" INTERSECT SELECT "b"."m" AS "n", "b"."t" AS "s" FROM "b" AS "b") SELECT "q"."n", "q"."s" FROM "_q" AS "q"

-- select n, s from a intersect all select m, t from b
WITH "_rows" AS (SELECT "a"."n", "a"."s", CAST(ROW_NUMBER() OVER (PARTITION BY "a"."n", "a"."s" ORDER BY "a"."s") AS INTEGER) AS "copy" FROM "a" AS "a"), "_rows_2" AS (SELECT "b"."m" AS "n", "b"."t" AS "s", CAST(ROW_NUMBER() OVER (PARTITION BY "b"."m", "b"."t" ORDER BY "b"."t") AS INTEGER) AS "copy" FROM "b" AS "b"), "_q" AS (SELECT "rows"."n", "rows"."s", "rows"."copy", 0 AS "part" FROM "_rows" AS "rows" UNION ALL SELECT "rows_2"."n", "rows_2"."s", "rows_2"."copy", 1 AS "part" FROM "_rows_2" AS "rows_2"), "_q_2" AS (SELECT "q"."n", "q"."s", "q"."copy", CAST(COUNT(DISTINCT "q"."part") AS INTEGER) AS "parts" FROM "_q" AS "q" GROUP BY "q"."n", "q"."s", "q"."copy") SELECT "q_2"."n", "q_2"."s" FROM "_q_2" AS "q_2" WHERE "q_2"."parts" = 2

-- (select n from a order by n limit 2) union all select m from b
WITH "_q" AS (SELECT "a"."n" FROM "a" AS "a" ORDER BY "a"."n" LIMIT 2), "_q_2" AS (SELECT "q"."n" FROM "_q" AS "q" UNION ALL SELECT "b"."m" AS "n" FROM "b" AS "b") SELECT "q_2"."n" FROM "_q_2" AS "q_2"

-- select distinct s, day from a
SELECT "a"."s", "a"."day" FROM "a" AS "a" GROUP BY "a"."s", "a"."day"

-- select s, count(*) c, sum(d) total from a group by s having count(*) > 1
WITH "_q" AS (SELECT "a"."s", CAST(COUNT(*) AS INTEGER) AS "count", CASE WHEN SUM(CAST(ROUND(ROUND("a"."d", 2) * 1e2) AS INTEGER)) < 0 THEN '-' ELSE '' END || (ABS(SUM(CAST(ROUND(ROUND("a"."d", 2) * 1e2) AS INTEGER))) / 100) || PRINTF('.%02d', ABS(SUM(CAST(ROUND(ROUND("a"."d", 2) * 1e2) AS INTEGER))) % 100) AS "sum" FROM "a" AS "a" GROUP BY "a"."s") SELECT "q"."s", "q"."count" AS "c", "q"."sum" AS "total" FROM "_q" AS "q" WHERE "q"."count" > 1

-- select count(*) c from a
SELECT CAST(COUNT(*) AS INTEGER) AS "c" FROM "a" AS "a"

-- select n, row_number() over (partition by s order by day desc) place from a
SELECT "a"."n", CAST(ROW_NUMBER() OVER (PARTITION BY "a"."s" ORDER BY "a"."day" DESC) AS INTEGER) AS "place" FROM "a" AS "a"

-- select sum(d) over (order by n rows between 1 preceding and current row) total from a
WITH "_a" AS (SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a") SELECT CASE WHEN SUM(CAST(ROUND("a_2"."d" * 1e2) AS INTEGER)) OVER (ORDER BY "a_2"."n" ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) < 0 THEN '-' ELSE '' END || (ABS(SUM(CAST(ROUND("a_2"."d" * 1e2) AS INTEGER)) OVER (ORDER BY "a_2"."n" ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)) / 100) || PRINTF('.%02d', ABS(SUM(CAST(ROUND("a_2"."d" * 1e2) AS INTEGER)) OVER (ORDER BY "a_2"."n" ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)) % 100) AS "total" FROM "_a" AS "a_2"

-- select n from (select n, rank() over (order by s nulls last) place from a) where place = 1
WITH "_q" AS (SELECT "a"."n", CAST(RANK() OVER (ORDER BY "a"."s" NULLS LAST) AS INTEGER) AS "place" FROM "a" AS "a") SELECT "q"."n" FROM "_q" AS "q" WHERE "q"."place" = 1

-- select n from a limit 3
SELECT "a"."n" FROM "a" AS "a" LIMIT 3

-- select n from a limit 0
SELECT "a"."n" FROM "a" AS "a" LIMIT 0

-- select n from a order by s desc, day nulls last limit 3 offset 2
SELECT "a"."n" FROM "a" AS "a" ORDER BY "a"."s" DESC, "a"."day" NULLS LAST LIMIT 3 OFFSET 2

-- select n from (select n from a order by n limit 3) where n > 1
WITH "_q" AS (SELECT "a"."n" FROM "a" AS "a" ORDER BY "a"."n" LIMIT 3) SELECT "q"."n" FROM "_q" AS "q" WHERE "q"."n" > 1

-- select n from a where n <> 0 and 10 % n = 1
SELECT "a"."n" FROM "a" AS "a" WHERE "a"."n" <> 0 AND CASE WHEN "a"."n" <> 0 THEN CASE WHEN CASE WHEN "a"."n" = 0 AND 10 IS NOT NULL THEN JSON_EXTRACT('0', '~~division by zero~~') ELSE 10 % "a"."n" END = 1 THEN 1 END END = 1

-- select n from a join b on n = m where 10 % n = 1
WITH "_q" AS (SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day", "b"."m", "b"."t" FROM "a" AS "a" JOIN "b" AS "b" ON "a"."n" = "b"."m" LIMIT 4611686018427387904 OFFSET 0) SELECT "q"."n" FROM "_q" AS "q" WHERE CASE WHEN "q"."n" = 0 AND 10 IS NOT NULL THEN JSON_EXTRACT('0', '~~division by zero~~') ELSE 10 % "q"."n" END = 1

-- select n from (select n from a group by n having count(*) > 1) where 10 % n = 1
WITH "_q" AS (SELECT "a"."n", CAST(COUNT(*) AS INTEGER) AS "count" FROM "a" AS "a" GROUP BY "a"."n"), "_q_2" AS (SELECT "q"."n" FROM "_q" AS "q" WHERE "q"."count" > 1 LIMIT 4611686018427387904 OFFSET 0) SELECT "q_2"."n" FROM "_q_2" AS "q_2" WHERE CASE WHEN "q_2"."n" = 0 AND 10 IS NOT NULL THEN JSON_EXTRACT('0', '~~division by zero~~') ELSE 10 % "q_2"."n" END = 1

-- select n from a where rand() < 0.5
WITH "_a" AS (SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a" LIMIT 4611686018427387904 OFFSET 0), "_q" AS (SELECT "a_2"."n", "a_2"."s", "a_2"."d", "a_2"."day" FROM "_a" AS "a_2" WHERE CAST((RANDOM() & 9007199254740991) / 9007199254740992.0 AS REAL) < 0.5e0 LIMIT 4611686018427387904 OFFSET 0) SELECT "q"."n" FROM "_q" AS "q"

-- with c as (select n from a) select x.n, y.n k from c x join c y on x.n < y.n
SELECT "q"."n", "q_2"."n" AS "k" FROM "a" AS "q" JOIN "a" AS "q_2" ON "q"."n" < "q_2"."n"

-- with c as (select n, count(*) k from a group by n) select x.n from c x join c y on x.n = y.k
WITH "_q" AS (SELECT "a"."n", CAST(COUNT(*) AS INTEGER) AS "k" FROM "a" AS "a" GROUP BY "a"."n") SELECT "q_2"."n" FROM "_q" AS "q_2" JOIN "_q" AS "q_3" ON "q_2"."n" = "q_3"."k"

-- select 1 one, 'x' letter
WITH "_q" AS (SELECT 1 AS "one") SELECT 1 AS "one", 'x' AS "letter" FROM "_q" AS "q"

-- select * from values (1, 'x'), (2, null) as v (n, s)
WITH "_q" AS (SELECT 1 AS "col1", 'x' AS "col2" UNION ALL SELECT 2 AS "col1", NULL AS "col2") SELECT "q"."col1" AS "n", "q"."col2" AS "s" FROM "_q" AS "q"

-- select n, at, part from a lateral view posexplode(split(s, ',')) v as at, part
REFUSED SQLite does not flatten arrays

-- select n, part from a lateral view outer explode(split(s, ',')) v as part
REFUSED SQLite does not flatten arrays

-- select n as long_name_long_name_long_name_long_name_long_name_long_name_long_name_long_name_ from a
SELECT "a"."n" AS "long_name_long_name_long_name_long_name_long_name_long_name_lon" FROM "a" AS "a"

-- keys sent for n
SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a" WHERE "a"."n" IN (:keys_1)
:keys_1 is "a"."n" IN (1, 2)

-- keys sent for s
SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a" WHERE "a"."s" IN (:keys_1)
:keys_1 is "a"."s" IN ('x', 'O''B', 'é\', '')

-- keys sent for d
SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a" WHERE ROUND("a"."d", 2) IN (:keys_1)
:keys_1 is ROUND("a"."d", 2) IN (1.50)

-- keys sent for day
SELECT "a"."n", "a"."s", ROUND("a"."d", 2) AS "d", "a"."day" FROM "a" AS "a" WHERE "a"."day" IN (:keys_1)
:keys_1 is "a"."day" IN ('2024-02-29')
