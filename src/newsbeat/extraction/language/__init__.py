"""Tells the language of a story: from what its page declares, and from its text."""
