"""Chooses the title of a story, among the claims of its metadata and the headings on its page."""
