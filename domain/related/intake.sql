-- name: fresh
SELECT profile_id FROM related_calculations
WHERE profile_id = ANY (:ids::bigint[]) AND listed_at >= :since;
