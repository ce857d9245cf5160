-- name: add
INSERT INTO collector_days AS kept (collector_id, date, completed, failed)
SELECT collector_id, date, sum(completed), sum(failed)
FROM unnest(:collector_id::uuid[], :date::date[], :completed::int[], :failed::int[])
    AS given (collector_id, date, completed, failed)
GROUP BY collector_id, date ORDER BY collector_id, date
ON CONFLICT (collector_id, date) DO UPDATE
SET completed = kept.completed + excluded.completed, failed = kept.failed + excluded.failed
RETURNING collector_id, date, completed;
