"""Commands that list and edit the site files."""
