-- name: not_excluded
SELECT id FROM profiles WHERE id = ANY (:ids::bigint[]) AND NOT is_excluded;
