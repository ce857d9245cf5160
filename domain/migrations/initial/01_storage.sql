CREATE INDEX outbox_in_order ON outbox (topic, priority DESC, id);
CREATE INDEX outbox_by_key ON outbox (key);
-- A queue is small and churns: vacuum by the number of dead rows, not by their share.
ALTER TABLE outbox SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
