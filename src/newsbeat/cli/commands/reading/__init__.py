"""Commands that read the archive and the state of its sites."""
