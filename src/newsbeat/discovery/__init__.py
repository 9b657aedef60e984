"""Sorts the links of a listing into stories, further listings and the rest. No I/O."""
