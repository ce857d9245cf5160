-- Whether a count of that day still speaks for today.
CREATE FUNCTION is_current(counted_on date, today date, rotation int)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT counted_on >= today - (rotation + 1)
$$;

-- Growth, defined here and nowhere else. No row if the history has no pair of counts to compare.
CREATE FUNCTION growth(profile bigint, days int, today date, rotation int)
RETURNS TABLE (
    from_date date, to_date date, from_followers int, to_followers int, days_compared int, gain int,
    percent float8, per_day float8, scaled_gain float8, scaled_percent float8
) LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT earlier.date, latest.date, earlier.followers_count, latest.followers_count, span, gain,
        100 * gain::float8 / base, gain::float8 / span,
        gain::float8 * days / span, 100 * gain::float8 * days / (base * span)
    FROM (
        SELECT date, followers_count FROM daily_metrics
        WHERE profile_id = profile AND followers_count IS NOT NULL AND NOT is_rounded
            AND date <= today AND is_current(date, today, rotation)
        ORDER BY date DESC LIMIT 1
    ) latest, LATERAL (
        -- The nearest count on each side, so that a long window reads no more than a short one.
        SELECT * FROM ((
            SELECT date, followers_count FROM daily_metrics
            WHERE profile_id = profile AND followers_count IS NOT NULL AND NOT is_rounded
                AND date BETWEEN latest.date - days - rotation AND latest.date - days
            ORDER BY date DESC LIMIT 1
        ) UNION ALL (
            SELECT date, followers_count FROM daily_metrics
            WHERE profile_id = profile AND followers_count IS NOT NULL AND NOT is_rounded
                AND date > latest.date - days AND date <= latest.date - (days + 1) / 2
            ORDER BY date LIMIT 1
        )) sides
        ORDER BY abs(latest.date - days - date), date LIMIT 1
    ) earlier, LATERAL (
        SELECT latest.date - earlier.date AS span,
            latest.followers_count - earlier.followers_count AS gain,
            nullif(earlier.followers_count, 0)::float8 AS base
    ) pair
$$;

-- Makes PostgreSQL plan a prepared statement anew for each run's values. Given a value, the
-- planner folds the call away; a generic plan keeps it, and so never looks like the cheaper one.
CREATE FUNCTION planned_by_value(parameter bigint)
RETURNS boolean LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1e15 AS 'BEGIN RETURN true; END';

-- The statistics that the index of followers gives `profiles`.
CREATE STATISTICS profile_stats_followers ON (coalesce(followers_count, -1)) FROM profile_stats;

-- Partial, so a profile without history costs none of them a write. `counted_on` lets a ranking
-- pass over stale rows without reading them.
CREATE INDEX profile_stats_by_gain_1 ON profile_stats (gain_1, profile_id, counted_on) WHERE gain_1 IS NOT NULL;
CREATE INDEX profile_stats_by_gain_7 ON profile_stats (gain_7, profile_id, counted_on) WHERE gain_7 IS NOT NULL;
CREATE INDEX profile_stats_by_gain_30 ON profile_stats (gain_30, profile_id, counted_on) WHERE gain_30 IS NOT NULL;
CREATE INDEX profile_stats_by_gain_90 ON profile_stats (gain_90, profile_id, counted_on) WHERE gain_90 IS NOT NULL;
CREATE INDEX profile_stats_by_percent_1 ON profile_stats (percent_1, profile_id, counted_on) WHERE percent_1 IS NOT NULL;
CREATE INDEX profile_stats_by_percent_7 ON profile_stats (percent_7, profile_id, counted_on) WHERE percent_7 IS NOT NULL;
CREATE INDEX profile_stats_by_percent_30 ON profile_stats (percent_30, profile_id, counted_on) WHERE percent_30 IS NOT NULL;
CREATE INDEX profile_stats_by_percent_90 ON profile_stats (percent_90, profile_id, counted_on) WHERE percent_90 IS NOT NULL;
CREATE INDEX profile_stats_by_engagement ON profile_stats (engagement, profile_id) WHERE engagement IS NOT NULL;

CREATE INDEX profile_changes_by_profile ON profile_changes (profile_id, id);
-- By kind, so that a feed of a rare kind is as quick as one of a common kind.
ALTER TABLE feed_entries DROP CONSTRAINT feed_entries_pkey, ADD PRIMARY KEY (workspace_id, kind, change_id);
