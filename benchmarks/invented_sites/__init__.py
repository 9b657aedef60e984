"""Seeded news sites that are redesigned, and the truth about their stories. Nobody named in them exists."""
