ALTER TABLE import_runs ADD CONSTRAINT runs_add_up
    CHECK (total = pending + succeeded + failed + skipped AND least(pending, failed) >= 0);
CREATE UNIQUE INDEX runs_one_per_key ON import_runs (created_by_id, idempotency_key);
CREATE INDEX runs_by_workspace ON import_runs (workspace_id, id);

CREATE INDEX items_by_run ON import_items (run_id, id);
CREATE INDEX items_by_status ON import_items (run_id, status, id);
