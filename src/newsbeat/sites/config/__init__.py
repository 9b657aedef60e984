"""Reads and checks what the TOML files of a home say."""
