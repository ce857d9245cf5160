ALTER TABLE import_runs ADD CONSTRAINT runs_add_up
    CHECK (total = pending + succeeded + failed + skipped AND least(pending, failed) >= 0);
CREATE UNIQUE INDEX runs_one_per_key ON import_runs (created_by_id, idempotency_key);
CREATE INDEX runs_by_workspace ON import_runs (workspace_id, id);

CREATE INDEX items_by_run ON import_items (run_id, id);
CREATE INDEX items_by_status ON import_items (run_id, status, id);

-- When the first collector that could take an import's jobs will be back, if every one that was
-- recently seen is cooling down; else null. One that waits as told counts as seen while it does.
CREATE FUNCTION imports_paused_until() RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN bool_and(cooldown_until > now() IS TRUE) THEN min(cooldown_until) END
    FROM collectors
    WHERE revoked_at IS NULL AND (capabilities IS NULL OR 'watcher_import' = ANY (capabilities))
        AND (last_seen_at > now() - interval '5 minutes' OR cooldown_until > now())
$$;
