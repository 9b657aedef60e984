"""The first half of a round: reads a site's listings, and stores the story links on them."""
