-- name: try_lock
-- Locks with two keys are apart from those of storage/locks.py, which have one.
SELECT pg_try_advisory_xact_lock('ticks'::regclass::oid::int, hashtext(:name));

-- name: last_run
SELECT ran_at FROM ticks WHERE name = :name;

-- name: note_run
INSERT INTO ticks (name, ran_at) VALUES (:name, :now)
ON CONFLICT (name) DO UPDATE SET ran_at = excluded.ran_at;
