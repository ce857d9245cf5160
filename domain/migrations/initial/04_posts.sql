CREATE UNIQUE INDEX posts_one_per_code ON posts (profile_id, code);
CREATE INDEX posts_by_time ON posts (profile_id, coalesce(taken_at, 'epoch'), id);
-- Every scrape rewrites a profile's recent posts: room on the page keeps that out of the indexes.
ALTER TABLE posts SET (fillfactor = 85);

-- No foreign key: posts are never deleted, and checking one would double the cost of a point.
ALTER TABLE post_metrics DROP CONSTRAINT post_metrics_pkey, ADD PRIMARY KEY (post_id, scraped_at);
