-- Words are only compared for equality, which is quickest by bytes.
ALTER TABLE stopwords ALTER COLUMN word TYPE text COLLATE "C", ADD UNIQUE (word);
ALTER TABLE stopwords ADD COLUMN is_ignored boolean NOT NULL
    GENERATED ALWAYS AS (coalesce(ruling = 'banned', profile_count IS NOT NULL)) STORED;

ALTER TABLE profile_keywords
    ALTER COLUMN keyword TYPE text COLLATE "C",
    ALTER COLUMN source TYPE text COLLATE "C",
    DROP CONSTRAINT profile_keywords_pkey,
    ADD PRIMARY KEY (profile_id, keyword);
CREATE INDEX profile_keywords_by_keyword ON profile_keywords (keyword, source, profile_id);
-- Calculations read the index alone, which is possible only for pages that have been vacuumed.
ALTER TABLE profile_keywords SET (
    autovacuum_vacuum_insert_scale_factor = 0.02, autovacuum_vacuum_scale_factor = 0.02
);

-- The keywords that count: an admin's ruling decides, else being a function word or too common.
CREATE VIEW usable_keywords AS
SELECT profile_id, keyword, source FROM profile_keywords k LEFT JOIN stopwords s ON s.word = k.keyword
WHERE s.ruling = 'allowed' OR NOT (k.is_function_word OR coalesce(s.is_ignored, false));

CREATE UNIQUE INDEX profile_links_one_per_url ON profile_links (profile_id, md5(url));
CREATE INDEX profile_links_by_status ON profile_links (status, id);

-- The profile that a link leads to now, following renames.
CREATE FUNCTION link_target(reviewed_target_id bigint, linked_handle text) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE RETURN coalesce(
    reviewed_target_id,
    (SELECT id FROM profiles WHERE handle = linked_handle AND holds_handle),
    (SELECT profile_id FROM former_handles WHERE handle = linked_handle AND NOT is_taken
     ORDER BY replaced_at DESC LIMIT 1)
);

ALTER TABLE related_profiles
    DROP CONSTRAINT related_profiles_pkey,
    ADD PRIMARY KEY (profile_id, rank),
    ADD CHECK (profile_id <> related_id AND score BETWEEN 0 AND 100);

CREATE UNIQUE INDEX related_calculations_in_order ON related_calculations (calculated_at);

-- A worker deletes its outbox entries first and commits last. In between, everyone else still
-- sees them, with the deleting transaction in `xmax`. A retry that waits for its time is FAILED.
CREATE FUNCTION related_status(profile bigint) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(
        (SELECT CASE WHEN bool_or(xmax <> '0') THEN 'running' WHEN min(failures) = 0 THEN 'queued' END
         FROM outbox WHERE key = profile::text AND topic || '' = 'related'),
        (SELECT CASE WHEN error IS NULL THEN 'completed' ELSE 'failed' END
         FROM related_calculations WHERE profile_id = profile)
    )
$$;
