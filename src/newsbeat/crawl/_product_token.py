"""The name by which robots.txt and robots tags address a robot (RFC 9309 2.2.1)."""

import re

# Wider than the RFC's letters, or "MJ12bot" and "archive.org_bot" would be cut short to other robots' names.
_NAME = r"[\w-]+(?:\.[\w-]+)*"
_TOKEN = re.compile(rf"\s*(?:Mozilla/.*?\bcompatible; *(?!MSIE))?\**({_NAME})", re.I).match


def product_token(user_agent: str) -> str:
    """It is "DeskBot" in "DeskBot/2.0 (desk@example.org)" and in "Mozilla/5.0 (compatible; DeskBot/2.0)"."""
    return found[1] if (found := _TOKEN(user_agent)) else ""
