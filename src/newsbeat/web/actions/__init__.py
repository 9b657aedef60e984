"""What the owner can do, whether a page or the API asks for it."""
