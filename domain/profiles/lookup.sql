-- name: is_excluded
SELECT is_excluded FROM profiles WHERE id = :id;
