-- name: stale
SELECT id FROM collector_jobs
WHERE finished_at IS NULL AND profile_id IS NOT NULL AND created_at < :before;

-- name: prune
DELETE FROM collector_jobs
WHERE id = ANY (:ids) AND status || '' IN ('queued', 'leased') AND created_at < :before
RETURNING profile_id;

-- name: delete_finished
DELETE FROM collector_jobs WHERE id = ANY (ARRAY(
    SELECT id FROM collector_jobs job
    WHERE status = :status AND source = :source AND finished_at < :before
        AND (result IS NULL OR stored_at IS NOT NULL)
        AND NOT EXISTS (SELECT FROM outbox WHERE key = job.id::text OFFSET 0)
    ORDER BY finished_at LIMIT :limit
    FOR UPDATE SKIP LOCKED
));
