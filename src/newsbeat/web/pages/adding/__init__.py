"""Adding sites: the form, the review with its previews, and the first round."""
