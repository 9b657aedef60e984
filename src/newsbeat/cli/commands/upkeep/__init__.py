"""Commands that check, copy and trim the store."""
