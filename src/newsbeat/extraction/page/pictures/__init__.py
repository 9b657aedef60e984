"""The pictures of a story: which they are, their addresses, and their captions and credits."""
