-- The notExcluded rule, written here and nowhere else.
ALTER TABLE profiles ADD COLUMN is_excluded boolean NOT NULL
    GENERATED ALWAYS AS (num_nonnulls(blocked_at, sanitized_at, archived_at) > 0) STORED;
ALTER TABLE profiles ADD COLUMN holds_handle boolean NOT NULL
    GENERATED ALWAYS AS (pause_reason IS DISTINCT FROM 'handle_lost') STORED;
-- Handles are ASCII, and their order must not depend on the server's locale.
ALTER TABLE profiles ALTER COLUMN handle TYPE text COLLATE "C";

CREATE UNIQUE INDEX profiles_one_per_handle ON profiles (handle) WHERE holds_handle;
CREATE UNIQUE INDEX profiles_one_per_account ON profiles (external_id) WHERE external_id IS NOT NULL;
CREATE INDEX profiles_by_handle ON profiles (handle, id);
-- Unknown counts come last in both directions, without a null in a page's cursor.
CREATE INDEX profiles_by_most_followers ON profiles (coalesce(followers_count, -1), id);
CREATE INDEX profiles_by_fewest_followers ON profiles (coalesce(followers_count, 2147483647), id);
CREATE INDEX profiles_excluded ON profiles (id) WHERE is_excluded;

CREATE INDEX former_handles_by_handle ON former_handles (handle) WHERE NOT is_taken;

ALTER TABLE daily_metrics
    DROP CONSTRAINT daily_metrics_pkey,
    ADD PRIMARY KEY (profile_id, date),
    ADD FOREIGN KEY (profile_id) REFERENCES profiles ON DELETE RESTRICT;

CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE INDEX profile_search_by_name ON profile_search USING gin (names gin_trgm_ops);
CREATE INDEX profile_search_by_keyword ON profile_search USING gin (keywords);
