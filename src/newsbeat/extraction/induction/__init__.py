"""Finds where a site's known values went in its new layout, and proves the rules that read them there."""

from newsbeat.extraction.induction._change import Change
from newsbeat.extraction.induction._evidence import Evidence
from newsbeat.extraction.induction._examination import Finding, Verdict, agrees, examine
from newsbeat.extraction.induction._witness import ReferencePage

__all__ = ["Change", "Evidence", "Finding", "ReferencePage", "Verdict", "agrees", "examine"]
