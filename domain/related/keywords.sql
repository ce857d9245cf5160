-- name: stored
SELECT profile_id, json_object_agg(keyword, source) AS sources
FROM profile_keywords WHERE profile_id = ANY (:ids::bigint[]) GROUP BY profile_id;

-- name: delete
DELETE FROM profile_keywords WHERE profile_id = ANY (:ids::bigint[]);

-- name: insert
INSERT INTO profile_keywords (profile_id, keyword, source, is_function_word)
SELECT unnest(:ids::bigint[]), unnest(:keywords::text[]), unnest(:sources::text[]),
       unnest(:are_function_words::boolean[]);
