"""Copies a store into another, or into the file of a backup."""
