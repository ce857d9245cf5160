-- name: index
INSERT INTO profile_search (profile_id, names, keywords)
SELECT profile_id, names, keywords FROM json_populate_recordset(NULL::profile_search, :entries)
ON CONFLICT (profile_id) DO UPDATE SET names = excluded.names, keywords = excluded.keywords;
