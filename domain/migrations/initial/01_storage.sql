CREATE INDEX outbox_in_order ON outbox (topic, priority DESC, id);
CREATE INDEX outbox_by_key ON outbox (key);
-- A queue is small and churns: vacuum by the number of dead rows, not by their share.
ALTER TABLE outbox SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

-- Of a kept value and a given one, the later; an unknown value never replaces a known one.
CREATE FUNCTION newer(kept anyelement, kept_at timestamptz, given anyelement, given_at timestamptz)
RETURNS anyelement LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN given_at >= kept_at THEN coalesce(given, kept) ELSE coalesce(kept, given) END
$$;
