-- name: complete
WITH completed AS (
    UPDATE collector_jobs
    SET status = 'completed', result = :result, warnings = :warnings, finished_at = :now,
        error_code = NULL, error_message = NULL
    WHERE id = :job_id AND leased_by = :collector_id AND lease_number = coalesce(:number, lease_number)
        AND takes_result(status || '', error_code)
        AND (handle = :handle OR external_id = :external_id)
    RETURNING id
), recorded AS (
    INSERT INTO outbox (topic, key) SELECT 'finished_job', id FROM completed
), recovered AS (
    UPDATE collectors SET cooldown_seconds = 0, cooldown_until = NULL, avoided_job_id = NULL
    WHERE id = :collector_id AND cooldown_seconds > 0 AND EXISTS (SELECT FROM completed)
    RETURNING id
)
SELECT EXISTS (SELECT FROM completed), EXISTS (SELECT FROM recovered);

-- name: held_job
SELECT status, warnings, takes_result(status, error_code) FROM collector_jobs
WHERE id = :job_id AND leased_by = :collector_id AND lease_number = coalesce(:number, lease_number);
