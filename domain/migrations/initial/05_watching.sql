CREATE INDEX watchers_by_name ON watchers (workspace_id, lower(name), id);
CREATE INDEX watchers_by_age ON watchers (workspace_id, id);
