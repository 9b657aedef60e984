"""Tries, applies and undoes the rules for a site's fields, and re-extracts its archive."""
