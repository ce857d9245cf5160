-- name: lease
-- A row for each of the collectors that gets a job or is passed over, with its place among them.
-- Passed over are those that cool down, and those that avoid a job unless :avoided is given.
-- Each job type has its own range of the index, so a collector never walks past jobs that it
-- cannot take. The ranges are merged lazily, and the first jobs that can be locked are leased.
-- Each range has a LIMIT of its own, without which PostgreSQL 15 would read and sort all of it.
-- Arrays are passed through a SELECT, so that one plan serves batches of every size.
WITH asking AS MATERIALIZED (
    SELECT place, given.id, avoided_job_id,
        CASE WHEN cooldown_until > :now THEN cooldown_until END AS cooldown_until,
        (cooldown_until > :now) IS NOT TRUE
            AND (avoided_job_id IS NULL OR (SELECT :avoided::uuid) IS NOT NULL) AS is_ready
    FROM unnest((SELECT :collector_ids::uuid[])) WITH ORDINALITY AS given (id, place),
        LATERAL (SELECT * FROM collectors WHERE id = given.id AND revoked_at IS NULL LIMIT 1) collector
    ORDER BY place
), ready AS MATERIALIZED (
    SELECT array_agg(place) AS places, array_agg(id) AS ids, count(*) FROM asking WHERE is_ready
), candidate AS (
    (SELECT id FROM (
        (SELECT id, is_low_priority, -priority AS rank, position FROM collector_jobs
        WHERE status = 'queued' AND available_at <= (SELECT :now)
            AND source = 'watcher_import' AND (SELECT 'watcher_import' = ANY (:types))
        ORDER BY is_low_priority, rank, position LIMIT 1000)
        UNION ALL
        (SELECT id, is_low_priority, -priority AS rank, position FROM collector_jobs
        WHERE status = 'queued' AND available_at <= (SELECT :now)
            AND source = 'daily_scrape' AND (SELECT 'daily_scrape' = ANY (:types))
        ORDER BY is_low_priority, rank, position LIMIT 1000)
        ORDER BY is_low_priority, rank, position LIMIT 1000
    ) in_order
    WHERE id IS DISTINCT FROM (SELECT :avoided))
    UNION ALL
    -- The job that got the collector blocked comes only when there is no other.
    SELECT (SELECT :avoided)
), picked AS MATERIALIZED (
    SELECT places, ids, ARRAY(
        SELECT locked.id FROM candidate, LATERAL (
            -- `status || ''` keeps the planner on the primary key.
            SELECT id FROM collector_jobs
            WHERE id = candidate.id AND status || '' = 'queued' AND available_at <= :now
                AND source = ANY (:types)
            FOR UPDATE SKIP LOCKED
        ) locked
        LIMIT ready.count
    ) AS job_ids
    FROM ready
), leased AS (
    UPDATE collector_jobs
    SET status = 'leased', attempts = attempts + 1, lease_number = lease_number + 1,
        leased_by = ids[array_position(job_ids, id)], leased_at = :now, lease_expires_at = :expires_at
    FROM picked WHERE id = ANY (job_ids)
    RETURNING places[array_position(job_ids, id)] AS place, id, lease_number, source, payload
)
SELECT place, NULL AS cooldown_until, id, lease_number, source, payload FROM leased
UNION ALL
SELECT place, cooldown_until, avoided_job_id, NULL, NULL, NULL FROM asking WHERE NOT is_ready;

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
