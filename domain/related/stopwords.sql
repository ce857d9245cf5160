-- name: count
WITH common AS (
    SELECT keyword, count(*) AS profiles FROM profile_keywords
    WHERE NOT is_function_word AND profile_id NOT IN (SELECT id FROM profiles WHERE is_excluded)
    GROUP BY keyword
    HAVING count(*) >= :at_least
        AND count(*) * 100 > :percent * (SELECT count(*) FROM profiles WHERE NOT is_excluded)
), no_longer AS (
    UPDATE stopwords SET profile_count = NULL
    WHERE profile_count IS NOT NULL AND word NOT IN (SELECT keyword FROM common)
)
INSERT INTO stopwords (word, profile_count) SELECT * FROM common ORDER BY keyword
ON CONFLICT (word) DO UPDATE SET profile_count = excluded.profile_count;

-- name: prune
DELETE FROM stopwords WHERE profile_count IS NULL AND ruling IS NULL;

-- name: common
SELECT word FROM stopwords WHERE profile_count IS NOT NULL AND is_ignored
ORDER BY profile_count DESC, word;

-- name: rule
INSERT INTO stopwords (word, ruling) VALUES (:word, :ruling)
ON CONFLICT (word) DO UPDATE SET ruling = excluded.ruling
RETURNING id;
