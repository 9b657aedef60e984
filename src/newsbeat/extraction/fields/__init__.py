"""Reads each field of an article. A reader takes the document and gives a value with its source, or None."""
