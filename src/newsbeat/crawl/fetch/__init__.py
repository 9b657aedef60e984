"""Polite requests: each host's pace, retries, redirects, robots.txt and logins."""
