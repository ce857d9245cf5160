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
CREATE INDEX profile_links_by_platform ON profile_links (status, platform, id);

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

-- Whether a transaction was open when the query began. Not so one that has been rolled back.
CREATE FUNCTION is_under_way(writer xid) RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED AS $$
    SELECT age(writer) <= age(xid(pg_snapshot_xmax(pg_current_snapshot())))
        OR writer IN (SELECT xid(pg_snapshot_xip(pg_current_snapshot())))
$$;

-- A worker deletes its outbox entries first and commits last. In between, everyone else still
-- sees them, with the deleting transaction in `xmax`. A retry that waits for its time is FAILED.
CREATE FUNCTION related_status(profile bigint) RETURNS text
LANGUAGE sql STABLE PARALLEL RESTRICTED AS $$
    SELECT coalesce(
        (SELECT CASE WHEN bool_or(is_under_way(xmax)) THEN 'running' WHEN min(failures) = 0 THEN 'queued' END
         FROM outbox WHERE key = profile::text AND topic || '' IN ('related', 'related_now')),
        (SELECT CASE WHEN error IS NULL THEN 'completed' ELSE 'failed' END
         FROM related_calculations WHERE profile_id = profile)
    )
$$;

ALTER TABLE lookalike_terms ALTER COLUMN term TYPE text COLLATE "C";
-- Counts change all the time: room on the page keeps that out of the index.
ALTER TABLE lookalike_terms SET (fillfactor = 70);
ALTER TABLE lookalike_postings
    ALTER COLUMN term TYPE text COLLATE "C",
    ALTER COLUMN weight TYPE real,
    DROP CONSTRAINT lookalike_postings_pkey,
    ADD PRIMARY KEY (term, profile_id) INCLUDE (weight);
-- Most terms are rare, but most searches meet common ones. Told to expect many holders, the
-- planner applies a narrow filter to the profiles first, instead of trying each holder in turn.
ALTER TABLE lookalike_postings ALTER COLUMN term SET (n_distinct = 200);
ALTER TABLE lookalike_postings SET (
    autovacuum_vacuum_insert_scale_factor = 0.02, autovacuum_vacuum_scale_factor = 0.02
);

-- The terms that a profile is searched by, weighted by their rarity, as a vector of length 1.
-- To bound the work, the terms that say least for their number of holders are left out once
-- 60,000 holders are reached. The best term always stays.
CREATE FUNCTION lookalike_query(profile bigint) RETURNS TABLE (term text, weight real)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    WITH weighted AS (
        SELECT own.term, holders, own.weight AS own_weight, own.weight * ln(
            (SELECT profile_count + 1 FROM lookalike_terms WHERE term = '')::float / holders
        ) AS weight
        FROM lookalike_vectors, unnest(terms, weights) AS own (term, weight), LATERAL (
            SELECT profile_count AS holders FROM lookalike_terms WHERE term = own.term LIMIT 1
        ) counted
        WHERE profile_id = profile
    )
    SELECT term, (weight / (SELECT sqrt(sum(weight ^ 2)) FROM weighted))::real FROM (
        SELECT *, sum(holders) OVER best_first AS work, row_number() OVER best_first AS place
        FROM weighted WHERE holders > 1
        WINDOW best_first AS (ORDER BY weight * own_weight / holders DESC, term)
    ) ranked
    WHERE work <= 60000 OR place = 1
$$;

-- Every profile that has a term in common with this one, most alike first.
CREATE FUNCTION lookalikes(profile bigint)
RETURNS TABLE (id bigint, similarity real, searched_id bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT holder.profile_id, least(sum(query.weight * holder.weight), 1), profile
    FROM lookalike_query(profile) query, LATERAL (
        -- OFFSET keeps this an index scan per term, whatever the statistics say.
        SELECT profile_id, weight FROM lookalike_postings WHERE term = query.term OFFSET 0
    ) holder
    GROUP BY holder.profile_id HAVING holder.profile_id <> profile
    ORDER BY 2 DESC, 1
$$;

-- What two profiles have in common, the term that adds most to their similarity first.
CREATE FUNCTION shared_terms(profile bigint, other bigint) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT ARRAY(
        SELECT replace(term, 'topic:', '') FROM lookalike_query(profile) query JOIN (
            SELECT unnest(terms) AS term, unnest(weights) AS weight
            FROM lookalike_vectors WHERE profile_id = other
        ) theirs USING (term)
        GROUP BY 1 ORDER BY sum(query.weight * theirs.weight) DESC, 1
    )
$$;
