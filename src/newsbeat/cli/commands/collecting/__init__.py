"""Commands that fetch and extract pages, and the services."""
