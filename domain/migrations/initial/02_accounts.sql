CREATE UNIQUE INDEX users_one_per_name ON users (lower(name));
ALTER TABLE tokens ADD CONSTRAINT tokens_have_one_owner CHECK (num_nonnulls(user_id, collector_id) = 1);
