"""Lists of sites: OPML, workbooks, CSV and plain text, told apart by their content."""

from newsbeat.sites.lists._entries import Entry, Unreadable, no_address
from newsbeat.sites.lists._reading import read_list

__all__ = ["Entry", "Unreadable", "no_address", "read_list"]
