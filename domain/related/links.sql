-- name: replace
WITH found AS (
    SELECT * FROM json_to_recordset(:links)
        AS link (profile_id bigint, url text, kind text, platform text, handle text)
), removed AS (
    DELETE FROM profile_links
    WHERE profile_id = ANY (:ids::bigint[]) AND status = 'pending'
      AND (profile_id, url) NOT IN (SELECT profile_id, url FROM found)
    RETURNING profile_id, handle
), added AS (
    INSERT INTO profile_links AS link (profile_id, url, kind, platform, handle)
    SELECT * FROM found
    ON CONFLICT (profile_id, md5(url)) DO UPDATE SET kind = excluded.kind
    WHERE link.kind <> excluded.kind
    RETURNING profile_id, handle
)
SELECT profile_id FROM (TABLE removed UNION ALL TABLE added) changed WHERE handle IS NOT NULL;

-- name: add
INSERT INTO profile_links AS link (profile_id, url, kind, platform, handle)
VALUES (:profile_id, :url, :kind, :platform, :handle)
ON CONFLICT (profile_id, md5(url)) DO UPDATE SET kind = link.kind
RETURNING id;

-- name: review
UPDATE profile_links
SET status = :status, reviewed_target_id = link_target(reviewed_target_id, handle)
WHERE id = :id
RETURNING profile_id, handle;
