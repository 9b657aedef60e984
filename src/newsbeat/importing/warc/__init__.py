"""The WARC format: its compression, its records, and the codings of their bodies."""
