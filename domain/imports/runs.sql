-- name: create
-- With a key that is in use it waits for the first request to commit, then returns nothing.
INSERT INTO import_runs (
    workspace_id, created_by_id, file_name, idempotency_key, fingerprint, status, is_large,
    total, pending, failed, skipped, created_at, finished_at
)
VALUES (
    :workspace_id, :user_id, :file_name, :idempotency_key, :fingerprint, :status, :is_large,
    :total, :pending, :failed, :skipped, :now, CASE WHEN :pending::int = 0 THEN :now::timestamptz END
)
ON CONFLICT (created_by_id, idempotency_key) DO NOTHING
RETURNING id;

-- name: cancel
WITH dropped AS (
    UPDATE import_items SET status = 'skipped', message = 'The import was cancelled.'
    WHERE run_id = :run_id AND status = 'pending'
    RETURNING id
), cancelled AS (
    UPDATE collector_jobs SET status = 'cancelled', finished_at = :now
    WHERE import_item_id = ANY (ARRAY(SELECT id FROM dropped)) AND finished_at IS NULL
)
UPDATE import_runs
SET status = 'cancelled', skipped = skipped + pending, pending = 0, finished_at = :now
WHERE id = :run_id;

-- name: is_finished
SELECT run.finished_at IS NOT NULL
FROM import_runs run JOIN memberships USING (workspace_id)
WHERE run.id = :run_id AND user_id = :user_id;
