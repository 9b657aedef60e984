"""An article as a person reads it."""

import shutil
import sys
import textwrap
from datetime import datetime

from newsbeat.cli._terminal import say, say_table
from newsbeat.records import EXTRACTED, Article

_FACTS = (
    "url",
    "authors",
    "published",
    "modified",
    "topics",
    "language",
    "paywalled",
    "reservations",
    "taken_down",
    "site",
    "id",
)
_WIDEST = 100


def say_article(article: Article) -> None:
    say(article.title or "(no title)")
    say()
    for name in _FACTS:
        if value := getattr(article, name):
            say(f"{name.replace('_', ' '):<10} {as_text(value)}")
    if article.revision > 1:
        say(f"revision   {article.revision}; see: newsbeat history {(article.id or '')[:8]}")
    say()
    say(_wrapped(article.body or "(no text)"))


def say_with_sources(article: Article) -> None:
    """Every field, empty ones too."""
    names = [name for name in EXTRACTED if name != "body"]
    rows = [[name, article.sources.get(name, ""), as_text(getattr(article, name) or "-")] for name in names]
    size = f"{len(article.body):,} characters" if article.body else "-"
    say_table([["field", "source", "value"], *rows, ["body", article.sources.get("body", ""), size]])
    if article.body:
        say()
        say(_wrapped(article.body))


def as_text(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M %Z}"
    return ", ".join(value) if isinstance(value, list) else "yes" if value is True else str(value)


def _wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))
