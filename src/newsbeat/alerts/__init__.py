"""Delivers the queued messages."""
