-- name: concerned
SELECT id, handle, external_id, title, bio, thumbnail_url, external_url, bio_links, category,
    profile_type, language, is_language_reported, country, ai_keywords, profile_data::json,
    is_verified, is_private, followers_count, following_count, post_count, last_scraped_at,
    last_daily_scrape_on, glitch_on, pause_reason, is_excluded
FROM profiles
WHERE id = ANY (:ids::bigint[] || ARRAY(
    SELECT (SELECT id FROM profiles WHERE handle = given AND holds_handle)
    FROM unnest(:handles::text[]) given
    UNION ALL
    SELECT (SELECT id FROM profiles WHERE external_id = given) FROM unnest(:accounts::text[]) given
))
FOR NO KEY UPDATE;

-- name: free_ids
SELECT nextval('profiles_id_seq') FROM generate_series(1, :count);

-- name: release_handles
-- Before `save`, since the unique index is checked row by row and two accounts may swap handles.
UPDATE profiles SET pause_reason = 'handle_lost' WHERE id = ANY (:ids);

-- name: save
INSERT INTO profiles (
    id, handle, external_id, title, bio, thumbnail_url, external_url, bio_links, category,
    profile_type, language, is_language_reported, country, ai_keywords, profile_data,
    is_verified, is_private, followers_count, following_count, post_count, last_scraped_at,
    last_daily_scrape_on, glitch_on, pause_reason
)
SELECT id, handle, external_id, title, bio, thumbnail_url, external_url, bio_links, category,
    profile_type, language, is_language_reported, country, ai_keywords, profile_data,
    is_verified, is_private, followers_count, following_count, post_count, last_scraped_at,
    last_daily_scrape_on, glitch_on, pause_reason
FROM json_populate_recordset(NULL::profiles, :profiles)
ON CONFLICT (id) DO UPDATE SET (
    handle, external_id, title, bio, thumbnail_url, external_url, bio_links, category,
    profile_type, language, is_language_reported, country, ai_keywords, profile_data,
    is_verified, is_private, followers_count, following_count, post_count, last_scraped_at,
    last_daily_scrape_on, glitch_on, pause_reason
) = (
    excluded.handle, excluded.external_id, excluded.title, excluded.bio, excluded.thumbnail_url,
    excluded.external_url, excluded.bio_links, excluded.category, excluded.profile_type,
    excluded.language, excluded.is_language_reported, excluded.country, excluded.ai_keywords,
    excluded.profile_data, excluded.is_verified, excluded.is_private, excluded.followers_count,
    excluded.following_count, excluded.post_count, excluded.last_scraped_at,
    excluded.last_daily_scrape_on, excluded.glitch_on, excluded.pause_reason
);

-- name: mark_taken
UPDATE former_handles SET is_taken = true WHERE handle = ANY (:handles) AND NOT is_taken;

-- name: add_former_handles
INSERT INTO former_handles (profile_id, handle, replaced_at, is_taken)
SELECT profile_id, handle, replaced_at, is_taken OR handle = ANY (:taken)
FROM json_populate_recordset(NULL::former_handles, :handles);

-- name: save_daily_metrics
-- One row a day. The latest value of each count wins, but an exact one beats a rounded one.
INSERT INTO daily_metrics AS kept (
    profile_id, date, scraped_at, collector_id, followers_count, is_rounded, following_count,
    post_count, daily_raw
)
SELECT profile_id, scraped_at::date, scraped_at, collector_id, followers_count, is_rounded,
    following_count, post_count, daily_raw
FROM json_populate_recordset(NULL::daily_metrics, :metrics)
WHERE num_nonnulls(followers_count, following_count, post_count, daily_raw) > 0
ON CONFLICT (profile_id, date) DO UPDATE SET
    (followers_count, is_rounded) = (
        SELECT followers_count, is_rounded FROM (VALUES
            (excluded.followers_count, excluded.is_rounded, excluded.scraped_at, 1),
            (kept.followers_count, kept.is_rounded, kept.scraped_at, 2)
        ) choice (followers_count, is_rounded, scraped_at, tie)
        ORDER BY followers_count IS NULL, is_rounded, scraped_at DESC, tie LIMIT 1
    ),
    following_count = newer(kept.following_count, kept.scraped_at, excluded.following_count, excluded.scraped_at),
    post_count = newer(kept.post_count, kept.scraped_at, excluded.post_count, excluded.scraped_at),
    daily_raw = newer(kept.daily_raw, kept.scraped_at, excluded.daily_raw, excluded.scraped_at),
    collector_id = newer(kept.collector_id, kept.scraped_at, excluded.collector_id, excluded.scraped_at),
    scraped_at = greatest(kept.scraped_at, excluded.scraped_at);
