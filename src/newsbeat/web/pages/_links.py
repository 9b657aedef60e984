"""Addresses in pages: our own, and which of the others may be followed."""

import re
from urllib.parse import quote, urlencode

_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.I)


def link(path: str, /, **parameters: object) -> str:
    """Blank parameters are left out, and a list repeats its name."""
    query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True, errors="replace")
    return f"{path}?{query}" if query else path


def site_path(name: str) -> str:
    return f"/sites/{quote(name, safe='', errors='replace')}"


def article_path(article_id: str) -> str:
    return f"/articles/{quote(article_id, safe='')}"


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))
