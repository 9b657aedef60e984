"""Runs many rounds: once, for good, or on several machines."""
