-- name: jobs
SELECT source, sum(queued)::int, sum(leased)::int,
    greatest(extract(epoch FROM :now::timestamptz - min(oldest)), 0)::float
FROM (
    SELECT source, count(*) AS queued, 0 AS leased, min(available_at) AS oldest
    FROM collector_jobs WHERE status = 'queued' GROUP BY source
    UNION ALL
    SELECT source, 0, count(*), NULL FROM collector_jobs WHERE status = 'leased' GROUP BY source
) open_jobs
GROUP BY source;

-- name: outbox
SELECT topic, count(*), count(*) FILTER (WHERE failures > 0),
    greatest(extract(epoch FROM :now::timestamptz - min(available_at)), 0)::float
FROM outbox GROUP BY topic;

-- name: totals
SELECT
    (SELECT count(*) FROM profiles WHERE NOT is_excluded),
    (SELECT count(*) FROM import_runs WHERE finished_at IS NULL),
    (SELECT count(*) FROM collectors WHERE last_seen_at >= :active_since AND revoked_at IS NULL),
    (SELECT count(*) FROM collector_jobs WHERE store_error IS NOT NULL),
    pg_database_size(current_database()),
    split_part(current_setting('server_version'), ' ', 1);
