"""Finds articles: the query language, the ranking, and an index in each kind of store."""
