-- name: to_calculate
SELECT id FROM profiles LEFT JOIN related_calculations ON profile_id = id
WHERE NOT is_excluded AND (listed_at IS NULL OR NOT :only_missing)
ORDER BY id;

-- name: with_entries
SELECT profile_id FROM related_profiles WHERE rank = 1 ORDER BY profile_id;
