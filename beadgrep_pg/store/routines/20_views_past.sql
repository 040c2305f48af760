CALL by_vault('properties', $$
    SELECT f.vault AS vault_id, f.path, p.key, p.value
    FROM files f JOIN blob_properties p ON p.vault = f.vault AND p.blob = f.blob
    WHERE f.is_document AND p.folded_key <> '' AND p.value IS NOT NULL $$);

CREATE OR REPLACE VIEW beadgrep.properties WITH (security_invoker) AS
SELECT vault, path, uri_of(vault, path, true) AS uri, key, value FROM named_properties;

-- A vault has rows here once its history has been searched, and none while that is only partly stored.
CALL by_vault('changes', $$
    SELECT l.vault AS vault_id, c.commit, c.author, c.authored, c.subject, l.path, l.is_document, l.line,
           l.is_added, l.text, c.number
    FROM history_lines l JOIN history_commits c ON c.vault = l.vault AND c.number = l.number
    JOIN histories h ON h.vault = l.vault WHERE h.state IS NOT NULL AND l.text IS NOT NULL AND l.place IS NOT NULL $$);

CREATE OR REPLACE VIEW beadgrep.changes WITH (security_invoker) AS
SELECT vault, commit, author, to_timestamp(authored) AS date, subject, path, uri_of(vault, path, is_document) AS uri,
       line, CASE WHEN is_added THEN 'added' ELSE 'removed' END AS change, text, number
FROM named_changes;

-- Of an earlier release.
DROP VIEW IF EXISTS beadgrep_store.placed_files;
