"""Who may call: users, collectors, their tokens, and workspaces."""
