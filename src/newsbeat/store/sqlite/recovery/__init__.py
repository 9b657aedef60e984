"""Checks an SQLite file, and saves what can be read of a damaged one."""
