"""What is missing from the archive, and why."""
