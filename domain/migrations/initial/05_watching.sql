ALTER TABLE watchers ALTER COLUMN folded_name TYPE text COLLATE "C";
CREATE INDEX watchers_by_name ON watchers (workspace_id, folded_name, id);
CREATE INDEX watchers_by_age ON watchers (workspace_id, id);
