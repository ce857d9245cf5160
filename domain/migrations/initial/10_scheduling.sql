-- Tracked: watched by someone, and neither excluded nor paused.
CREATE VIEW tracked_profiles AS
SELECT id, handle, followers_count, last_scraped_at, last_daily_scrape_on FROM profiles
WHERE NOT is_excluded AND pause_reason IS NULL
    AND EXISTS (SELECT FROM watcher_sources WHERE profile_id = profiles.id);

-- Every row is rewritten twice a turn. Room on its page spares the index most of that.
ALTER TABLE turns SET (fillfactor = 60);

-- The turns that make up a user's day: those still open, and those that ended on it.
CREATE FUNCTION turns_of_day(viewer_id bigint, day date) RETURNS SETOF turns
LANGUAGE sql STABLE AS $$
    SELECT * FROM turns
    WHERE (outcome IS NULL OR ended_on = day)
        AND profile_id NOT IN (SELECT id FROM profiles WHERE is_excluded)
        AND profile_id IN (
            SELECT profile_id FROM memberships JOIN watcher_sources USING (workspace_id)
            WHERE user_id = viewer_id
        )
$$;

-- Finds the profiles that a large import brought, which join the rotation without being new.
CREATE INDEX items_by_profile ON import_items (profile_id) WHERE status = 'succeeded';

CREATE INDEX profiles_by_last_scrape ON profiles (last_scraped_at, id);
