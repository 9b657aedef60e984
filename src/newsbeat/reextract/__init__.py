"""Reads stored pages again."""
