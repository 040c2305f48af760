-- name: select
SELECT {columns}, (SELECT min(u.id) FROM campaigns u
                   WHERE u.vault = c.vault AND u.undoes = c.id AND u.state = 'applied')
FROM campaigns c WHERE {test} ORDER BY created_at DESC, id LIMIT {limit};

-- name: within_reach
-- A narrowed token sees a campaign only if it could have made all of it.
vault = {vault} AND new_head IS NOT NULL AND NOT EXISTS (
    SELECT FROM campaign_files f WHERE f.vault = c.vault AND f.campaign = c.id AND NOT ({allowed}));
