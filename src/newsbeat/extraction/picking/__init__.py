"""Makes a rule from a text that someone has clicked in a stored page."""
