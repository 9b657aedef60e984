"""Finds the article or the notice that a page repeats."""
