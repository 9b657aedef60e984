"""One round of one site. Begin at `round`."""
