"""Who may read, and who may change."""
