"""The pages of articles and of searches."""
