"""Reads a PDF: its pages become plain HTML, which is stored, and the fields are read from that."""
