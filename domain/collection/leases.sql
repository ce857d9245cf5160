-- name: lease
-- Each job type has its own range of the index, so a collector never walks past jobs that it
-- cannot take. The ranges are merged lazily, and the first job that can be locked is leased.
WITH collector AS MATERIALIZED (
    SELECT avoided_job_id, CASE WHEN cooldown_until > :now THEN cooldown_until END AS cooldown_until
    FROM collectors WHERE id = :collector_id
), candidate AS (
    (SELECT id FROM (
        (SELECT id, is_low_priority, priority, position FROM collector_jobs
        WHERE status = 'queued' AND available_at <= :now
            AND source = 'watcher_import' AND 'watcher_import' = ANY (:types)
        ORDER BY is_low_priority, priority DESC, position)
        UNION ALL
        (SELECT id, is_low_priority, priority, position FROM collector_jobs
        WHERE status = 'queued' AND available_at <= :now
            AND source = 'daily_scrape' AND 'daily_scrape' = ANY (:types)
        ORDER BY is_low_priority, priority DESC, position)
        ORDER BY is_low_priority, priority DESC, position LIMIT 1000
    ) in_order
    WHERE id IS DISTINCT FROM (SELECT avoided_job_id FROM collector))
    UNION ALL
    -- The job that got this collector blocked comes only when there is no other.
    SELECT avoided_job_id FROM collector
), leased AS (
    UPDATE collector_jobs
    SET status = 'leased', attempts = attempts + 1, lease_number = lease_number + 1,
        leased_by = :collector_id, leased_at = :now, lease_expires_at = :expires_at
    WHERE id = (
        SELECT locked.id FROM candidate, LATERAL (
            -- `status || ''` keeps the planner on the primary key.
            SELECT id FROM collector_jobs
            WHERE id = candidate.id AND status || '' = 'queued' AND available_at <= :now
                AND source = ANY (:types)
            FOR UPDATE SKIP LOCKED
        ) locked
        WHERE (SELECT cooldown_until FROM collector) IS NULL
        LIMIT 1
    )
    RETURNING id, lease_number, source, payload
)
SELECT collector.cooldown_until, leased.* FROM collector LEFT JOIN leased ON true;

-- name: extend
-- A lease that has run out can be taken up again as long as nobody else has had the job.
UPDATE collector_jobs
SET status = 'leased', error_code = NULL, error_message = NULL,
    lease_expires_at = least(:now::timestamptz + :length::interval, leased_at + :longest::interval)
WHERE id = :job_id AND leased_by = :collector_id AND lease_number = :number
    AND (status || '' = 'leased' OR (status || '' = 'queued' AND error_code = 'lease_expired'))
    AND leased_at + :longest::interval > :now;

-- name: expire
WITH expired AS (
    UPDATE collector_jobs
    SET status = CASE WHEN attempts < :attempts THEN 'queued' ELSE 'failed' END,
        finished_at = CASE WHEN attempts >= :attempts THEN :now::timestamptz END,
        error_code = 'lease_expired', error_message = 'The collector did not answer in time.'
    WHERE id = ANY (ARRAY(
        SELECT id FROM collector_jobs WHERE status = 'leased' AND lease_expires_at <= :now
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING id, status
), recorded AS (
    INSERT INTO outbox (topic, key) SELECT 'finished_job', id FROM expired WHERE status = 'failed'
)
SELECT count(*) FROM expired;
