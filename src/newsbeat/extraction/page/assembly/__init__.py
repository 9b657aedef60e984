"""Puts a page together as a browser would, where that needs no script to be run."""
