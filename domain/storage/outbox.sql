-- name: record
-- Always a new row: merging into one that a worker has locked would wait for that worker.
INSERT INTO outbox (topic, key, priority)
SELECT :topic, unnest(:keys::text[]), :priority;

-- name: has_due
SELECT true FROM outbox WHERE topic = :topic AND (failures = 0 OR available_at <= :now)
ORDER BY priority DESC, id LIMIT 1;

-- name: has_more_than
SELECT true FROM outbox WHERE topic = :topic ORDER BY priority DESC, id OFFSET :count LIMIT 1;

-- name: claim
-- The next entries, and with them every other waiting entry for the same keys.
WITH next AS MATERIALIZED (
    SELECT key FROM outbox
    WHERE topic = :topic AND (failures = 0 OR available_at <= :now)
    ORDER BY priority DESC, id LIMIT :limit
    FOR UPDATE SKIP LOCKED
), claimed AS (
    DELETE FROM outbox WHERE id = ANY (ARRAY(
        SELECT twin.id FROM next, LATERAL (
            SELECT id FROM outbox WHERE key = next.key AND topic || '' = :topic
            FOR UPDATE SKIP LOCKED
        ) twin
    ))
    RETURNING id, key, priority, failures
)
SELECT key, min(failures) AS failures FROM claimed GROUP BY key ORDER BY max(priority) DESC, min(id);

-- name: retry
INSERT INTO outbox (topic, key, failures, available_at)
VALUES (:topic, :key, :failures, :now::timestamptz + make_interval(secs => :delay));
