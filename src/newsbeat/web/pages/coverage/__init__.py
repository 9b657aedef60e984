"""The coverage of queries, as a chart and as a table."""
