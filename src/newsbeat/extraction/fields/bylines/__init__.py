"""Finds the places where a page names its writers, in many languages."""
