"""Loads the sites' Python scripts, and runs them in child processes."""
