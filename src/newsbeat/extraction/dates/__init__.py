"""Reads dates as sites show them, in many languages."""
