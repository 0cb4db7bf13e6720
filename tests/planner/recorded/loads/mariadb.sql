-- append
-- takes a bulk load: True
INSERT INTO `t` (`id`, `name`, `day`) SELECT `c0`, `c1`, `c2` FROM `s`; -- counts rows, inserts

-- append to a narrower column
-- takes a bulk load: True
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`c0`, `workbench_row`.`c1`, `workbench_row`.`c2` FROM (SELECT `c0`, `c1`, `c2`, `c3` FROM `s`) AS `workbench_row` WHERE CAST(CASE WHEN NOT (`workbench_row`.`c3` IS NULL) THEN 'workbench misfit' END AS SIGNED) IS NULL; -- counts rows, inserts

-- append that adds a column
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
ALTER TABLE `t` ADD COLUMN `day` date;
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row`; -- counts inserts

-- append that creates
-- takes a bulk load: True
CREATE TABLE `t` (`id` int, `name` longtext collate utf8mb4_nopad_bin, `day` date) COMMENT 'Made by the flow test of Flow Workbench.';
INSERT INTO `t` (`id`, `name`, `day`) SELECT `c0`, `c1`, `c2` FROM `s`; -- counts rows, inserts

-- overwrite
-- takes a bulk load: True
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM `t`; -- counts deletes
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row`; -- counts inserts

-- overwrite where
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` tinyint(1));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`, `staged_4`) SELECT `c0`, `c1`, `c2`, `c3` FROM `s`;
SELECT `workbench_row`.`staged_4` FROM `new` AS `workbench_row` WHERE NOT (`workbench_row`.`staged_4` IS NULL);
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`) AND (`t`.`day` >= CAST('2024-01-01' AS DATE)); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM `t` WHERE (`t`.`day` >= CAST('2024-01-01' AS DATE)); -- counts deletes
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row`; -- counts inserts

-- overwrite that drops a column
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
ALTER TABLE `t` DROP COLUMN `old`;
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`); -- fails with: the input has no rows, so 't' would lose all its rows
DELETE FROM `t`; -- counts deletes
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row`; -- counts inserts

-- overwrite of a referenced table
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
CREATE INDEX `new_key` ON `new` (`staged_1`);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT COUNT(*) FROM `t` FOR UPDATE;
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE `new` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2`, `t`.`day` = `workbench_row`.`staged_3` WHERE NOT (`t`.`name` <=> `workbench_row`.`staged_2`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`); -- counts updates
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`); -- counts inserts
SELECT `t`.`id` FROM `t` WHERE NOT (EXISTS(SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1`)) AND EXISTS(SELECT 1 FROM `child` AS `workbench_child` WHERE `workbench_child`.`parent_id` = `t`.`id`); -- fails with: overwriting 't' would remove a row that 'child' refers to
DELETE FROM `t` WHERE NOT (EXISTS(SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1`)); -- counts deletes

-- merge
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
UPDATE `new` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2`, `t`.`day` = `workbench_row`.`staged_3` WHERE NOT (`t`.`name` <=> `workbench_row`.`staged_2`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`); -- counts updates
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`); -- counts inserts

-- merge that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE `t` (`id` int NOT NULL, `name` longtext collate utf8mb4_nopad_bin, `day` date, PRIMARY KEY (`id`)) COMMENT 'Made by the flow test of Flow Workbench.';
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row`; -- counts inserts

-- merge by a text without an index
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
CREATE INDEX `new_key` ON `new` (`staged_2`(240));
CREATE TEMPORARY TABLE `new_stored` (`name` longtext collate utf8mb4_nopad_bin);
CREATE INDEX `new_stored_key` ON `new_stored` (`name`(240));
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_2` IS NULL; -- fails with: the key 'name' is null in a row
SELECT `workbench_row`.`staged_2` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_2` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
INSERT INTO `new_stored` (`name`) SELECT `t`.`name` FROM `t` WHERE NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`name` = `workbench_row`.`staged_2` LIMIT 1) IS NULL);
UPDATE `t` STRAIGHT_JOIN `new` AS `workbench_row` ON `t`.`name` = `workbench_row`.`staged_2` SET `t`.`id` = `workbench_row`.`staged_1`, `t`.`day` = `workbench_row`.`staged_3` WHERE NOT (`t`.`id` <=> `workbench_row`.`staged_1`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`); -- counts updates
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `new_stored` WHERE `new_stored`.`name` = `workbench_row`.`staged_2`); -- counts inserts

-- merge that deletes missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` tinyint(1));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`, `staged_4`) SELECT `c0`, `c1`, `c2`, `c3` FROM `s`;
SELECT `workbench_row`.`staged_4` FROM `new` AS `workbench_row` WHERE NOT (`workbench_row`.`staged_4` IS NULL);
CREATE INDEX `new_key` ON `new` (`staged_1`);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`) AND (`t`.`id` > 5); -- fails with: the input has no rows, so 't' would lose all its rows within `where`
DELETE FROM `t` WHERE (`t`.`id` > 5) AND NOT (EXISTS(SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1`)); -- counts deletes
UPDATE `new` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2`, `t`.`day` = `workbench_row`.`staged_3` WHERE NOT (`t`.`name` <=> `workbench_row`.`staged_2`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`); -- counts updates
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`); -- counts inserts

-- merge that marks missing rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
CREATE INDEX `new_key` ON `new` (`staged_1`);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`); -- fails with: the input has no rows, so 't' would lose all its rows
UPDATE `t` SET `is_deleted` = 1 WHERE NOT (EXISTS(SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1`)) AND NOT (CASE WHEN `t`.`is_deleted` = 1 THEN 1 END <=> 1); -- counts deletes
UPDATE `new` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2`, `t`.`day` = `workbench_row`.`staged_3`, `t`.`is_deleted` = 0 WHERE (NOT (`t`.`name` <=> `workbench_row`.`staged_2`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`)) OR `t`.`is_deleted` = 1; -- counts updates
INSERT INTO `t` (`id`, `name`, `day`, `is_deleted`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, 0 FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`); -- counts inserts

-- merge of the latest rows, with deletes
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` date, `staged_5` tinyint(1));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`, `staged_4`, `staged_5`) SELECT `c0`, `c1`, `c2`, `c3`, `c4` FROM `s`;
CREATE TEMPORARY TABLE `new_latest` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` date, `staged_5` tinyint(1));
INSERT INTO `new_latest` (`staged_1`, `staged_2`, `staged_3`, `staged_4`, `staged_5`) SELECT DISTINCT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`staged_4`, `workbench_row`.`staged_5` FROM (SELECT `workbench_row`.`staged_1` AS `staged_1`, `workbench_row`.`staged_2` AS `staged_2`, `workbench_row`.`staged_3` AS `staged_3`, `workbench_row`.`staged_4` AS `staged_4`, `workbench_row`.`staged_5` AS `staged_5`, RANK() OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_4` DESC) AS `place` FROM `new` AS `workbench_row`) AS `workbench_row` WHERE `workbench_row`.`place` = 1;
SELECT 1 FROM `new_latest` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new_latest` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
DELETE FROM `t` WHERE EXISTS(SELECT 1 FROM `new_latest` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` AND (`workbench_row`.`staged_5` = TRUE AND NOT (CASE WHEN NOT (`t`.`day` IS NULL) AND `workbench_row`.`staged_3` IS NULL THEN 1 WHEN NOT (`workbench_row`.`staged_3` IS NULL) AND `t`.`day` IS NULL THEN 0 WHEN `workbench_row`.`staged_3` < `t`.`day` THEN 1 WHEN `workbench_row`.`staged_3` > `t`.`day` THEN 0 ELSE 0 END = 1))); -- counts deletes
UPDATE `new_latest` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2`, `t`.`day` = `workbench_row`.`staged_3` WHERE (NOT (`t`.`name` <=> `workbench_row`.`staged_2`) OR NOT (`t`.`day` <=> `workbench_row`.`staged_3`)) AND NOT (`workbench_row`.`staged_5` = TRUE) AND NOT (CASE WHEN NOT (`t`.`day` IS NULL) AND `workbench_row`.`staged_3` IS NULL THEN 1 WHEN NOT (`workbench_row`.`staged_3` IS NULL) AND `t`.`day` IS NULL THEN 0 WHEN `workbench_row`.`staged_3` < `t`.`day` THEN 1 WHEN `workbench_row`.`staged_3` > `t`.`day` THEN 0 ELSE 0 END = 1); -- counts updates
INSERT INTO `t` (`id`, `name`, `day`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM `new_latest` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`) AND NOT (`workbench_row`.`staged_5` = TRUE); -- counts inserts

-- merge that remembers the latest rows
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
CREATE TEMPORARY TABLE `new_latest` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);
INSERT INTO `new_latest` (`staged_1`, `staged_2`, `staged_3`) SELECT DISTINCT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3` FROM (SELECT `workbench_row`.`staged_1` AS `staged_1`, `workbench_row`.`staged_2` AS `staged_2`, `workbench_row`.`staged_3` AS `staged_3`, RANK() OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3` DESC) AS `place` FROM `new` AS `workbench_row`) AS `workbench_row` WHERE `workbench_row`.`place` = 1;
SELECT 1 FROM `new_latest` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new_latest` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: rows with one key differ, and tie in `latest_by`
CREATE TABLE IF NOT EXISTS `workbench_seen_958383671f7dbea1` (`id` bigint NOT NULL, `workbench_latest_1` date, PRIMARY KEY (`id`));
UPDATE `new_latest` AS `workbench_row` STRAIGHT_JOIN `workbench_seen_958383671f7dbea1` FORCE INDEX (PRIMARY) ON `workbench_seen_958383671f7dbea1`.`id` = `workbench_row`.`staged_1` SET `workbench_seen_958383671f7dbea1`.`workbench_latest_1` = `workbench_row`.`staged_3` WHERE NOT (`workbench_seen_958383671f7dbea1`.`workbench_latest_1` <=> `workbench_row`.`staged_3`) AND (NOT (CASE WHEN NOT (`workbench_seen_958383671f7dbea1`.`workbench_latest_1` IS NULL) AND `workbench_row`.`staged_3` IS NULL THEN 1 WHEN NOT (`workbench_row`.`staged_3` IS NULL) AND `workbench_seen_958383671f7dbea1`.`workbench_latest_1` IS NULL THEN 0 WHEN `workbench_row`.`staged_3` < `workbench_seen_958383671f7dbea1`.`workbench_latest_1` THEN 1 WHEN `workbench_row`.`staged_3` > `workbench_seen_958383671f7dbea1`.`workbench_latest_1` THEN 0 ELSE 0 END = 1) OR NOT (EXISTS(SELECT 1 FROM `t` WHERE `t`.`id` = `workbench_row`.`staged_1`)));
INSERT INTO `workbench_seen_958383671f7dbea1` (`id`, `workbench_latest_1`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_3` FROM `new_latest` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `workbench_seen_958383671f7dbea1` FORCE INDEX (PRIMARY) WHERE `workbench_seen_958383671f7dbea1`.`id` = `workbench_row`.`staged_1`);
UPDATE `new_latest` AS `workbench_row` STRAIGHT_JOIN `t` FORCE INDEX (PRIMARY) ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2` WHERE NOT (`t`.`name` <=> `workbench_row`.`staged_2`); -- counts updates
INSERT INTO `t` (`id`, `name`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2` FROM `new_latest` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `t` FORCE INDEX (PRIMARY) WHERE `t`.`id` = `workbench_row`.`staged_1`); -- counts inserts

-- scd2
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` datetime(6));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`, `staged_4`) SELECT `c0`, `c1`, `c2`, `c3` FROM `s`;
CREATE TEMPORARY TABLE `new_versions` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` datetime(6), `ends` datetime(6), `place` bigint);
CREATE INDEX `new_key` ON `new` (`staged_1`);
CREATE INDEX `new_versions_key` ON `new_versions` (`staged_1`);
CREATE TEMPORARY TABLE `new_stored` (`id` int, `name` longtext collate utf8mb4_nopad_bin, `day` date, `valid_from` datetime(6), `valid_to` datetime(6), `is_current` tinyint);
CREATE INDEX `new_stored_key` ON `new_stored` (`id`);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
SELECT 1 FROM `t` WHERE NOT EXISTS(SELECT 1 FROM `new` AS `workbench_row`) AND `t`.`is_current` = 1; -- fails with: the input has no rows, so 't' would lose all its rows
INSERT INTO `new_stored` (`id`, `name`, `day`, `valid_from`, `valid_to`, `is_current`) SELECT `t`.`id`, `t`.`name`, `t`.`day`, `t`.`valid_from`, `t`.`valid_to`, `t`.`is_current` FROM `t` WHERE NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL);
SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_4` FROM `new` AS `workbench_row` JOIN `new_stored` ON `new_stored`.`id` = `workbench_row`.`staged_1` WHERE `new_stored`.`is_current` = 1 AND `new_stored`.`valid_from` > `workbench_row`.`staged_4` AND NOT (`new_stored`.`name` <=> `workbench_row`.`staged_2`); -- fails with: a row is older than its key's current version, and the history does not have it
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `staged_4`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`staged_4`, NULL, 1 FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `new_stored` WHERE `new_stored`.`id` = `workbench_row`.`staged_1` AND (`new_stored`.`is_current` = 1 AND NOT (NOT (`new_stored`.`name` <=> `workbench_row`.`staged_2`))));
UPDATE `t` STRAIGHT_JOIN `new_versions` AS `workbench_row` ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`valid_to` = `workbench_row`.`staged_4`, `t`.`is_current` = 0 WHERE `t`.`is_current` = 1 AND `workbench_row`.`place` = 1; -- counts updates
UPDATE `t` SET `valid_to` = CAST('2024-05-17 23:30:15.250000' AS DATETIME(6)), `is_current` = 0 WHERE `t`.`is_current` = 1 AND NOT (NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL)); -- counts deletes
INSERT INTO `t` (`id`, `name`, `day`, `valid_from`, `valid_to`, `is_current`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`staged_4`, `workbench_row`.`ends`, CASE WHEN `workbench_row`.`ends` IS NULL THEN 1 ELSE 0 END FROM `new_versions` AS `workbench_row`; -- counts inserts
UPDATE `t` STRAIGHT_JOIN `new` AS `workbench_row` ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`day` = `workbench_row`.`staged_3` WHERE `t`.`is_current` = 1 AND NOT (`t`.`day` <=> `workbench_row`.`staged_3`); -- counts updates

-- scd2 that creates
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` datetime(6));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`, `staged_4`) SELECT `c0`, `c1`, `c2`, `c3` FROM `s`;
CREATE TEMPORARY TABLE `new_versions` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date, `staged_4` datetime(6), `ends` datetime(6), `place` bigint);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT `workbench_row`.`staged_1` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE `t` (`sk` bigint NOT NULL, `id` int NOT NULL, `name` longtext collate utf8mb4_nopad_bin, `day` date, `valid_from` datetime(6) NOT NULL, `valid_to` datetime(6), `is_current` tinyint(1), PRIMARY KEY (`sk`), UNIQUE (`id`, `valid_from`)) COMMENT 'Made by the flow test of Flow Workbench.';
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `staged_4`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`staged_4`, NULL, 1 FROM `new` AS `workbench_row`;
UPDATE `new_versions` AS `workbench_row` SET `staged_4` = CAST('1900-01-01 00:00:00' AS DATETIME(6));
INSERT INTO `t` (`id`, `name`, `day`, `valid_from`, `valid_to`, `is_current`, `sk`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`staged_4`, `workbench_row`.`ends`, CASE WHEN `workbench_row`.`ends` IS NULL THEN 1 ELSE 0 END, (SELECT COALESCE(MAX(`t`.`sk`), 0) FROM `t`) + ROW_NUMBER() OVER (ORDER BY `workbench_row`.`staged_1`, `workbench_row`.`staged_4`) FROM `new_versions` AS `workbench_row`; -- counts inserts

-- scd2 with effective dates
-- takes a bulk load: False
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` datetime(6));
INSERT INTO `new` (`staged_1`, `staged_2`, `staged_3`) SELECT `c0`, `c1`, `c2` FROM `s`;
CREATE TEMPORARY TABLE `new_versions` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` datetime(6), `ends` datetime(6), `place` bigint);
CREATE INDEX `new_key` ON `new` (`staged_1`);
CREATE INDEX `new_versions_key` ON `new_versions` (`staged_1`);
CREATE TEMPORARY TABLE `new_stored` (`id` int, `name` longtext collate utf8mb4_nopad_bin, `valid_from` datetime(6), `valid_to` datetime(6), `is_current` tinyint);
CREATE INDEX `new_stored_key` ON `new_stored` (`id`);
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_1` IS NULL; -- fails with: the key 'id' is null in a row
SELECT 1 FROM `new` AS `workbench_row` WHERE `workbench_row`.`staged_3` IS NULL; -- fails with: the `effective` column is null in a row
SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_3` FROM `new` AS `workbench_row` GROUP BY `workbench_row`.`staged_1`, `workbench_row`.`staged_3` HAVING COUNT(*) > 1; -- fails with: a key is repeated in the input
CREATE TABLE IF NOT EXISTS `workbench_seen_79b5668e7f0ffc78` (`id` bigint NOT NULL, `workbench_last_seen` datetime(6), PRIMARY KEY (`id`));
INSERT INTO `new_stored` (`id`, `name`, `valid_from`, `valid_to`, `is_current`) SELECT `t`.`id`, `t`.`name`, `t`.`valid_from`, `t`.`valid_to`, `t`.`is_current` FROM `t` WHERE `t`.`is_current` = 1 AND NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL);
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, NULL, 1 FROM `new` AS `workbench_row` JOIN `new_stored` ON `new_stored`.`id` = `workbench_row`.`staged_1` WHERE `new_stored`.`is_current` = 1 AND `new_stored`.`valid_from` > `workbench_row`.`staged_3`;
SELECT `workbench_row`.`staged_1`, MAX(CASE WHEN `workbench_row`.`is_arriving` = 1 THEN `workbench_row`.`moment` END) FROM (SELECT `workbench_row`.`staged_1` AS `staged_1`, `workbench_row`.`staged_2` AS `staged_2`, `workbench_row`.`moment` AS `moment`, `workbench_row`.`ends` AS `ends`, `workbench_row`.`is_arriving` AS `is_arriving`, SUM(1 - `workbench_row`.`is_arriving`) OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`moment`, `workbench_row`.`is_arriving` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS `version` FROM (SELECT `t`.`id` AS `staged_1`, `t`.`name` AS `staged_2`, `t`.`valid_from` AS `moment`, `t`.`valid_to` AS `ends`, 0 AS `is_arriving` FROM `t` WHERE NOT ((SELECT 1 FROM `new_versions` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL) UNION ALL SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, NULL, 1 FROM `new` AS `workbench_row` JOIN `new_stored` ON `new_stored`.`id` = `workbench_row`.`staged_1` WHERE `new_stored`.`is_current` = 1 AND `new_stored`.`valid_from` > `workbench_row`.`staged_3`) AS `workbench_row`) AS `workbench_row` GROUP BY `workbench_row`.`version`, `workbench_row`.`staged_1`, `workbench_row`.`staged_2` HAVING MIN(`workbench_row`.`is_arriving`) = 1 OR MAX(CASE WHEN `workbench_row`.`is_arriving` = 1 THEN `workbench_row`.`moment` END) >= MAX(`workbench_row`.`ends`); -- fails with: a row is older than its key's current version, and the history does not have it
DELETE FROM `new_versions`;
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, NULL, 1 FROM `new` AS `workbench_row` JOIN `new_stored` ON `new_stored`.`id` = `workbench_row`.`staged_1` WHERE `new_stored`.`is_current` = 1 AND `new_stored`.`valid_from` = `workbench_row`.`staged_3` AND NOT (`new_stored`.`name` <=> `workbench_row`.`staged_2`);
UPDATE `t` STRAIGHT_JOIN `new_versions` AS `workbench_row` ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`name` = `workbench_row`.`staged_2` WHERE `t`.`is_current` = 1 AND `t`.`valid_from` = `workbench_row`.`staged_3` AND NOT (`t`.`name` <=> `workbench_row`.`staged_2`); -- counts updates
DELETE FROM `new_versions`;
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, LEAD(`workbench_row`.`staged_3`) OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3`), ROW_NUMBER() OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3`) FROM (SELECT `workbench_row`.`staged_1` AS `staged_1`, `workbench_row`.`staged_2` AS `staged_2`, `workbench_row`.`staged_3` AS `staged_3`, LAG(`workbench_row`.`staged_2`) OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3`) AS `before_staged_2`, ROW_NUMBER() OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3`) AS `place`, CASE WHEN `new_stored`.`is_current` IS NULL OR (`new_stored`.`valid_from` < `workbench_row`.`staged_3` AND NOT (`new_stored`.`name` <=> `workbench_row`.`staged_2`)) THEN 1 END AS `unlike_stored` FROM `new` AS `workbench_row` LEFT JOIN `new_stored` ON `new_stored`.`id` = `workbench_row`.`staged_1` AND `new_stored`.`is_current` = 1 WHERE `new_stored`.`valid_from` IS NULL OR `new_stored`.`valid_from` <= `workbench_row`.`staged_3`) AS `workbench_row` WHERE (`workbench_row`.`place` = 1 AND `workbench_row`.`unlike_stored` = 1) OR (`workbench_row`.`place` > 1 AND NOT (`workbench_row`.`staged_2` <=> `workbench_row`.`before_staged_2`));
UPDATE `t` STRAIGHT_JOIN `new_versions` AS `workbench_row` ON `t`.`id` = `workbench_row`.`staged_1` SET `t`.`valid_to` = `workbench_row`.`staged_3`, `t`.`is_current` = 0 WHERE `t`.`is_current` = 1 AND `workbench_row`.`place` = 1; -- counts updates
INSERT INTO `t` (`id`, `name`, `valid_from`, `valid_to`, `is_current`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, `workbench_row`.`ends`, CASE WHEN `workbench_row`.`ends` IS NULL THEN 1 ELSE 0 END FROM `new_versions` AS `workbench_row`; -- counts inserts
UPDATE `new_versions` AS `workbench_row` STRAIGHT_JOIN `workbench_seen_79b5668e7f0ffc78` FORCE INDEX (PRIMARY) ON `workbench_seen_79b5668e7f0ffc78`.`id` = `workbench_row`.`staged_1` SET `workbench_seen_79b5668e7f0ffc78`.`workbench_last_seen` = `workbench_row`.`staged_3` WHERE `workbench_row`.`ends` IS NULL;
DELETE FROM `new_versions`;
INSERT INTO `new_versions` (`staged_1`, `staged_2`, `staged_3`, `ends`, `place`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_2`, `workbench_row`.`staged_3`, LEAD(`workbench_row`.`staged_3`) OVER (PARTITION BY `workbench_row`.`staged_1` ORDER BY `workbench_row`.`staged_3`), 1 FROM `new` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `workbench_seen_79b5668e7f0ffc78` FORCE INDEX (PRIMARY) WHERE `workbench_seen_79b5668e7f0ffc78`.`id` = `workbench_row`.`staged_1` AND `workbench_row`.`staged_3` < `workbench_seen_79b5668e7f0ffc78`.`workbench_last_seen`);
UPDATE `new_versions` AS `workbench_row` STRAIGHT_JOIN `workbench_seen_79b5668e7f0ffc78` FORCE INDEX (PRIMARY) ON `workbench_seen_79b5668e7f0ffc78`.`id` = `workbench_row`.`staged_1` SET `workbench_seen_79b5668e7f0ffc78`.`workbench_last_seen` = `workbench_row`.`staged_3` WHERE `workbench_row`.`ends` IS NULL AND `workbench_row`.`staged_3` > `workbench_seen_79b5668e7f0ffc78`.`workbench_last_seen`;
INSERT INTO `workbench_seen_79b5668e7f0ffc78` (`id`, `workbench_last_seen`) SELECT `workbench_row`.`staged_1`, `workbench_row`.`staged_3` FROM `new_versions` AS `workbench_row` WHERE NOT EXISTS(SELECT 1 FROM `workbench_seen_79b5668e7f0ffc78` FORCE INDEX (PRIMARY) WHERE `workbench_seen_79b5668e7f0ffc78`.`id` = `workbench_row`.`staged_1`) AND `workbench_row`.`ends` IS NULL;

-- staging table
CREATE TEMPORARY TABLE `new` (`staged_1` int, `staged_2` longtext collate utf8mb4_nopad_bin, `staged_3` date);

-- stored rows that decide a load
SELECT `t`.`id` AS `id`, `t`.`name` AS `name`, `t`.`day` AS `day` FROM `t` WHERE NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL);

-- counts
SELECT COUNT(*) FROM `new`;
SELECT COUNT(*) FROM `t` WHERE NOT ((SELECT 1 FROM `new` AS `workbench_row` WHERE `t`.`id` = `workbench_row`.`staged_1` LIMIT 1) IS NULL);

-- doubt about counts
None

-- widen a number
ALTER TABLE `sales`.`t` MODIFY `id` bigint NOT NULL DEFAULT '1' COMMENT 'kept';

-- show a definition
SHOW CREATE TABLE `sales`.`t`;

-- rename a column
ALTER TABLE `t` RENAME COLUMN `title` TO `name`;

-- rename a table
ALTER TABLE `sales`.`t` RENAME TO `sales`.`u`;

-- recount
ANALYZE TABLE `sales`.`t`;

-- drop
DROP TABLE IF EXISTS `sales`.`t`;

-- find a comment
SELECT table_comment FROM information_schema.tables
                WHERE table_schema = 'sales' AND table_name = 't';

-- find sequences
None

-- defer checks
None

-- check deferred
None

-- switch checks
SET foreign_key_checks = 0;
SET foreign_key_checks = 1;

-- find foreign keys
SELECT table_schema, table_name, constraint_name, referenced_table_schema, referenced_table_name,
           column_name, referenced_column_name
    FROM information_schema.key_column_usage
    WHERE referenced_table_name IS NOT NULL AND ((table_schema = 'sales' AND table_name = 't')
       OR (referenced_table_schema = 'sales' AND referenced_table_name = 't'))
    ORDER BY ordinal_position;

-- orphans
SELECT `child`.`parent_id` FROM `child` AS `child` WHERE NOT (`child`.`parent_id` IS NULL) AND NOT EXISTS(SELECT 1 FROM `sales`.`t` AS `parent` WHERE `child`.`parent_id` = `parent`.`id`); -- fails with: a row of 'child' would refer to one that 't' does not have

-- rolls back DDL
False

-- copies the latest rows
True

-- has one writer
False

-- before publishing
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

-- lock for altering
nothing

-- wait briefly
SET lock_wait_timeout = 1;
SET lock_wait_timeout = DEFAULT;
nothing

-- wait for other runs
SELECT 1 FROM (SELECT 1) AS `once` WHERE GET_LOCK(CONCAT('workbench ca73dcf5e072d4d6 ', CRC32(X'73616c6573')), 31536000) IS NOT TRUE; -- fails with: the server ended the wait for another run that writes here

-- try a shared lock
SELECT 1 FROM (SELECT 1) AS `once` WHERE GET_LOCK(CONCAT('workbench ca73dcf5e072d4d6 ', CRC32(LOWER(DATABASE()))), 0) IS NOT TRUE;

-- find related tables
SELECT CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id), COALESCE('sales', DATABASE(), ''), 't', 0
    UNION
    SELECT CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id), CONVERT(referenced_table_schema USING utf8mb4) COLLATE utf8mb4_bin,
           CONVERT(referenced_table_name USING utf8mb4) COLLATE utf8mb4_bin, 1
    FROM information_schema.key_column_usage
    WHERE table_schema = 'sales' AND table_name = 't' AND referenced_table_name IS NOT NULL;
SELECT CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id), COALESCE(NULL, DATABASE(), ''), 't', 0
    UNION
    SELECT CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id), CONVERT(referenced_table_schema USING utf8mb4) COLLATE utf8mb4_bin,
           CONVERT(referenced_table_name USING utf8mb4) COLLATE utf8mb4_bin, 1
    FROM information_schema.key_column_usage
    WHERE table_schema = DATABASE() AND table_name = 't' AND referenced_table_name IS NOT NULL;

-- find a view
SELECT view_definition FROM information_schema.views
    WHERE table_schema = 'sales' AND table_name = 't';

-- create the ledger
CREATE TABLE `workbench_ledger` (`stream` varchar(64) collate utf8mb4_nopad_bin NOT NULL, `item` varchar(700) collate utf8mb4_nopad_bin NOT NULL, `value` longtext collate utf8mb4_nopad_bin, `position` bigint, `format` int, PRIMARY KEY (`stream`, `item`));
nothing

-- read the ledger
SELECT `workbench_ledger`.`item`, `workbench_ledger`.`value`, `workbench_ledger`.`format` FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` = 'orders-0944d23ed971f9bf3eec' AND `workbench_ledger`.`item` IN ('a');
SELECT MAX(`workbench_ledger`.`position`), COUNT(*) FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` = 'orders-0944d23ed971f9bf3eec';
SELECT `workbench_ledger`.`value`, `workbench_ledger`.`position` FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` = 'orders-0944d23ed971f9bf3eec';
SELECT `workbench_ledger`.`stream`, `workbench_ledger`.`item`, `workbench_ledger`.`value` FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` IN (SELECT `workbench_ledger`.`stream` FROM `workbench_ledger` WHERE `workbench_ledger`.`item` = 'a' AND `workbench_ledger`.`format` = 1);

-- write the ledger
DELETE FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` = 'orders-0944d23ed971f9bf3eec' AND `workbench_ledger`.`item` IN ('a');
INSERT INTO `workbench_ledger` (`stream`, `item`, `value`, `format`) VALUES ('orders-0944d23ed971f9bf3eec', 'a', '1', 2), ('orders-0944d23ed971f9bf3eec', 'é''s', '2', 2);
DELETE FROM `workbench_ledger` WHERE `workbench_ledger`.`stream` = 'orders-0944d23ed971f9bf3eec';
