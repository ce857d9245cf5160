-- name: count_watched
SELECT count(*) FROM profiles profile
WHERE handle = ANY (:handles) AND holds_handle AND pause_reason IS NULL AND NOT is_excluded
    AND EXISTS (
        SELECT FROM watcher_sources WHERE workspace_id = :workspace_id AND profile_id = profile.id
    );
