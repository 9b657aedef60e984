"""What is stored, as frozen records. Their field names and defaults are the stored format."""
