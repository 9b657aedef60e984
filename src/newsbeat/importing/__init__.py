"""Brings in stories that were fetched elsewhere, or that the user names: WARC, WACZ, saved pages and addresses."""
