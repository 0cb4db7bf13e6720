"""This module has the query for what PostgreSQL would drop with a table or a view, or would refuse to drop it for."""

# A view that no flow has made is not listed, so the server refuses the DROP, and names that view.
DEPENDENTS = """
    WITH RECURSIVE family (oid, depth) AS (
        SELECT to_regclass({table_text})::oid, 0
        UNION
        SELECT v.oid, depth + 1 FROM family
        JOIN pg_depend d ON refobjid = family.oid
         AND (classid, refclassid) = ('pg_rewrite'::regclass, 'pg_class'::regclass)
        JOIN pg_rewrite r ON r.oid = d.objid JOIN pg_class v ON v.oid = r.ev_class AND v.oid <> family.oid
        WHERE v.relkind = 'v' AND obj_description(v.oid, 'pg_class') LIKE 'Made by the flow % of Flow Workbench.'),
    related AS (
        SELECT c.*, depth, format('%I.%I', nspname, relname) AS name
        FROM (SELECT oid, max(depth) AS depth FROM family GROUP BY oid) deepest
        JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace),
    granted AS (
        SELECT related.*, NULL::name AS attname, (aclexplode(relacl)).* FROM related
        UNION ALL
        SELECT related.*, attname, (aclexplode(attacl)).* FROM related JOIN pg_attribute ON attrelid = related.oid
        WHERE NOT attisdropped)
    SELECT title, dropping, restoring FROM (
        SELECT depth, name, 0 AS turn, 'the view ' || name AS title, 'DROP VIEW IF EXISTS ' || name AS dropping,
               format('CREATE VIEW %s %s AS %s COMMENT ON VIEW %1$s IS %4$L', name,
                      'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid),
                      obj_description(oid, 'pg_class')) AS restoring
        FROM related WHERE depth > 0
        UNION ALL
        SELECT depth, name, 1, format('the right to %s on %s', privilege_type, name), NULL,
               format('GRANT %s %s ON %s TO %s %s', privilege_type, '(' || quote_ident(attname) || ')', name,
                      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                      CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
        FROM granted WHERE grantee <> relowner
        UNION ALL
        SELECT depth, name, 1, 'the index ' || indexrelid::regclass, NULL, pg_get_indexdef(indexrelid)
        FROM related JOIN pg_index ON indrelid = related.oid
        WHERE NOT indisprimary AND indexrelid::regclass::text !~ '_ix_[0-9a-f]+"?$'
        UNION ALL
        SELECT depth, name, 1, 'its row security', NULL, NULL FROM related WHERE relrowsecurity
        UNION ALL
        SELECT depth, name, 1, 'the trigger ' || tgname, NULL, NULL
        FROM related JOIN pg_trigger ON tgrelid = related.oid AND NOT tgisinternal) AS found
    ORDER BY depth, name, turn"""
