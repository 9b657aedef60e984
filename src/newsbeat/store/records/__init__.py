"""What is stored, as frozen dataclasses. Their field names and defaults are the stored format."""
