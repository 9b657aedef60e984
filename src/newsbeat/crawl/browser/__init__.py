"""Chromium as a second transport. It has no network of its own: the fetcher answers each request of a page."""
