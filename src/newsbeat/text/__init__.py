"""Compares and escapes text."""
