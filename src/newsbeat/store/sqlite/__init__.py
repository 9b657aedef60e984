"""The default store: one SQLite file in WAL mode, so that readers never wait for a writer."""
