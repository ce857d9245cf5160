-- name: record
WITH recorded AS (
    INSERT INTO profile_changes (profile_id, kind, noticed_at, before, after, post_id)
    SELECT * FROM unnest(
        :profile_id::bigint[], :kind::text[], :noticed_at::timestamptz[], :before::text[],
        :after::text[], :post_id::bigint[]
    )
    RETURNING id, profile_id, kind
), entries AS (
    INSERT INTO feed_entries (workspace_id, kind, change_id)
    SELECT unnest(ARRAY(SELECT workspace_id FROM watcher_sources WHERE profile_id = recorded.profile_id)),
        kind, id
    FROM recorded
    RETURNING workspace_id
)
SELECT DISTINCT workspace_id FROM entries;

-- name: latest
SELECT coalesce(max(id), 0) FROM profile_changes;

-- name: of_workspace
SELECT DISTINCT change_id FROM unnest(:kinds::text[]) wanted, LATERAL (
    SELECT change_id FROM feed_entries
    WHERE workspace_id = :workspace_id AND kind = wanted AND change_id > :after
    ORDER BY change_id LIMIT :limit
) entries
ORDER BY change_id LIMIT :limit;

-- name: of_profile
SELECT id FROM profile_changes
WHERE profile_id = :profile_id AND id > :after AND kind = ANY (:kinds::text[])
ORDER BY id LIMIT :limit;
