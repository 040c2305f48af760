-- Front matter and history, in the public schema.

CREATE OR REPLACE VIEW beadgrep.properties WITH (security_invoker) AS
SELECT f.vault, f.path, f.uri, p.key, p.value
FROM placed_files f JOIN blob_properties p ON p.vault = f.vault_id AND p.blob = f.blob
WHERE f.is_document AND p.folded_key <> '' AND p.value IS NOT NULL;

-- A vault has rows here once its history has been searched, and none while that is only partly stored.
CREATE OR REPLACE VIEW beadgrep.changes WITH (security_invoker) AS
SELECT v.name AS vault, c.commit, c.author, to_timestamp(c.authored) AS date, c.subject, l.path,
       'akb://' || v.name || '/' || coalesce('coll/' || substring(l.path FROM '^.*/'), '')
           || CASE WHEN l.is_document THEN 'doc/' ELSE 'file/' END || split_part(l.path, '/', -1) AS uri,
       l.line, CASE WHEN l.is_added THEN 'added' ELSE 'removed' END AS change, l.text, c.number
FROM history_lines l JOIN history_commits c ON c.vault = l.vault AND c.number = l.number
JOIN histories h ON h.vault = l.vault JOIN vaults v ON v.id = l.vault
WHERE NOT v.automatic AND h.state IS NOT NULL AND l.text IS NOT NULL;
