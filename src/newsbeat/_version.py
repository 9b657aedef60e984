__version__ = "0.2.0"

# Raise it in each release that reads some page otherwise. The first release's records have none.
EXTRACTOR_VERSION = 2
