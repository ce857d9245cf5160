-- name: save
WITH given AS (
    SELECT * FROM unnest(
        :profile_id::bigint[], :scraped_at::timestamptz[], :code::text[], :shortcode::text[],
        :type::text[], :url::text[], :thumbnail_url::text[], :alt_text::text[], :caption::text[],
        :taken_at::timestamptz[], :likes_count::int[], :comments_count::int[], :is_measured::bool[]
    ) AS given (
        profile_id, scraped_at, code, shortcode, type, url, thumbnail_url, alt_text, caption,
        taken_at, likes_count, comments_count, is_measured
    )
), saved AS (
    INSERT INTO posts AS kept (
        profile_id, code, shortcode, type, url, thumbnail_url, alt_text, caption, taken_at,
        first_seen_at, last_seen_at
    )
    SELECT profile_id, code, shortcode, type, url, thumbnail_url, alt_text, caption, taken_at,
        scraped_at, scraped_at
    FROM given
    ON CONFLICT (profile_id, code) DO UPDATE SET
        shortcode = newer(kept.shortcode, kept.last_seen_at, excluded.shortcode, excluded.last_seen_at),
        type = newer(kept.type, kept.last_seen_at, excluded.type, excluded.last_seen_at),
        url = newer(kept.url, kept.last_seen_at, excluded.url, excluded.last_seen_at),
        thumbnail_url = newer(kept.thumbnail_url, kept.last_seen_at, excluded.thumbnail_url, excluded.last_seen_at),
        alt_text = newer(kept.alt_text, kept.last_seen_at, excluded.alt_text, excluded.last_seen_at),
        caption = newer(kept.caption, kept.last_seen_at, excluded.caption, excluded.last_seen_at),
        taken_at = newer(kept.taken_at, kept.last_seen_at, excluded.taken_at, excluded.last_seen_at),
        first_seen_at = least(kept.first_seen_at, excluded.first_seen_at),
        last_seen_at = greatest(kept.last_seen_at, excluded.last_seen_at)
    RETURNING id, profile_id, code, xmax = 0 AS is_new
), measured AS (
    -- A union grouped by post instead of a join, which could be planned as a loop over both sides.
    INSERT INTO post_metrics (post_id, scraped_at, likes_count, comments_count)
    SELECT max(id), max(scraped_at), max(likes_count), max(comments_count)
    FROM (
        SELECT profile_id, code, NULL::bigint AS id, scraped_at, likes_count, comments_count
        FROM given WHERE is_measured
        UNION ALL
        SELECT profile_id, code, id, NULL, NULL, NULL FROM saved
    ) halves
    GROUP BY profile_id, code HAVING count(*) = 2
    ORDER BY 1
    ON CONFLICT DO NOTHING
)
SELECT profile_id, id FROM saved WHERE is_new;
