"""A whole crawl: the frontier, and the workers that fetch and visit what it holds."""
