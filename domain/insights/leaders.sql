-- name: ranks
WITH ranked AS NOT MATERIALIZED (
    SELECT profile_id, gain_7 FROM profile_stats
    WHERE is_current(counted_on, :today, :rotation)
        AND NOT (SELECT is_excluded FROM profiles WHERE id = profile_id)
) (
    SELECT profile_id, row_number() OVER (ORDER BY gain_7 DESC, profile_id DESC) AS rank
    FROM ranked WHERE gain_7 > 0 ORDER BY gain_7 DESC, profile_id DESC LIMIT :limit
) UNION ALL (
    SELECT profile_id, row_number() OVER (ORDER BY gain_7, profile_id)
    FROM ranked WHERE gain_7 < 0 ORDER BY gain_7, profile_id LIMIT :limit
);
