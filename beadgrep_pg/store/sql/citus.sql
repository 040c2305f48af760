-- name: hold_mark
INSERT INTO index_marks AS m VALUES (%s, 0) ON CONFLICT (vault) DO UPDATE SET generation = m.generation;

-- name: forget_mark
DELETE FROM index_marks WHERE vault = %s;

-- name: marks
SELECT vault, generation, tableoid, pg_backend_pid() FROM index_marks WHERE {route};

-- name: is_installed
SELECT FROM pg_extension WHERE extname = 'citus';

-- name: workers
SELECT nodename, nodeport, (SELECT count(*) FROM pg_dist_placement p JOIN pg_dist_shard s USING (shardid)
                            WHERE p.groupid = n.groupid AND s.logicalrelid = 'files'::regclass)
FROM pg_dist_node n WHERE noderole = 'primary' AND isactive AND shouldhaveshards AND groupid <> 0 ORDER BY nodeid;

-- name: answers
SELECT citus_check_connection_to_node(%s, %s);

-- name: begin
-- Searches and syncs start with this table, and so wait here until all is done.
LOCK TABLE vaults;
SET LOCAL lock_timeout = 0;

-- name: empty_views
-- Citus follows the views on a table that it distributes, and takes a user's view on `grep()` for a cycle. So each
-- `stored_` view becomes a row of nulls, which reads no table. Applying the routines afterwards restores them.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s', c.oid::regclass, string_agg(concat(
                   'NULL::', format_type(atttypid, atttypmod), ' COLLATE ' || nullif(attcollation, 0)::regcollation,
                   ' AS ', quote_ident(attname)), ', ' ORDER BY attnum))
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = 'beadgrep_store'::regnamespace AND relkind = 'v' AND relname ^@ 'stored_' GROUP BY c.oid
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;

-- name: own_tables
SELECT relname, inhparent::regclass::text, v.id
FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
LEFT JOIN vaults v ON v.own_tables = substring(relname FROM '_[0-9].*')
WHERE inhparent IN ('blob_lines'::regclass, 'line_blocks'::regclass) ORDER BY v.name, relname;

-- name: unbind
-- Tenants' roles will reach it through functions alone. A move that lets writes go on needs an identity.
DROP POLICY IF EXISTS tenant ON {table};
ALTER TABLE {table} DISABLE ROW LEVEL SECURITY, REPLICA IDENTITY {identity};

-- name: readers
SELECT rolname FROM users JOIN pg_roles ON rolname = database_role;

-- name: spread
SELECT create_distributed_table(%s, 'vault', colocate_with => %s);

-- name: unmark_all
-- A dump of another cluster has brought its own.
DELETE FROM index_marks;
DELETE FROM index_sizes;

-- name: mark_all
INSERT INTO index_marks SELECT id, generation FROM vaults;

-- name: shards
SELECT n.nodename, n.nodeport, array_agg(shard_name(t::regclass, s) ORDER BY place)
FROM unnest(%s::text[]) WITH ORDINALITY w (t, place), get_shard_id_for_distribution_column(t::regclass, %s::int) s
JOIN pg_dist_placement p ON p.shardid = s
JOIN pg_dist_node n ON n.groupid = p.groupid AND n.noderole = 'primary' GROUP BY 1, 2;

-- name: on_worker
-- On a connection of its own, as VACUUM needs.
SELECT FROM master_run_on_worker(ARRAY[%s::text], ARRAY[%s::int], ARRAY[%s::text], false);

-- name: is_sized
SELECT FROM index_sizes WHERE vault = %s;

-- name: size
INSERT INTO index_sizes
SELECT {vault}, coalesce(sum(lines), 0), coalesce(sum((lines >> 7) + 1), 0) FROM blobs WHERE vault = {vault}
ON CONFLICT (vault) DO UPDATE SET lines = excluded.lines, blocks = excluded.blocks;

-- name: weigh_shard
WITH neighbours AS (
    SELECT vault, lines * 3 > sum(lines) OVER () AS fills FROM index_sizes
    WHERE get_shard_id_for_distribution_column('files', vault) = get_shard_id_for_distribution_column('files', %s::int)
)
UPDATE index_sizes SET fills_shard = NOT fills_shard WHERE vault IN (
    SELECT vault FROM index_sizes s JOIN neighbours USING (vault) WHERE fills <> fills_shard FOR UPDATE OF s SKIP LOCKED);

-- name: is_alone
SELECT shardminvalue = shardmaxvalue FROM pg_dist_shard
WHERE shardid = get_shard_id_for_distribution_column('files', %s::int);

-- name: isolate
SELECT isolate_tenant_to_new_shard('index_marks', %s::int, 'CASCADE');
