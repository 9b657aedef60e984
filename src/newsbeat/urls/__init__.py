"""Resolves and compares addresses."""
