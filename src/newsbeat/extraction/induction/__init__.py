"""Finds where a site's known values went in its new layout, and proves the rules that read them there."""
