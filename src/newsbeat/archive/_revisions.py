"""Which fields of two revisions may differ for another reason than an edit."""

from collections.abc import Sequence
from contextlib import suppress

from newsbeat import extraction
from newsbeat.errors import DamagedPageError
from newsbeat.records import Article, differing_fields, incomparable
from newsbeat.store import Articles


def not_compared(old: Article, new: Article, names: Sequence[str], articles: Articles) -> list[str]:
    """Those of the fields that other rules, another extractor or another slimmer may have made differ."""
    with suppress(DamagedPageError):
        before, after = (articles.page(each.id or "", each.revision) for each in (old, new))
        if before and after and extraction.assembled_since(before, after):
            return differing_fields(old, new, names)
        if before and after and before.slimmer != after.slimmer and old.topics != new.topics and "topics" in names:
            return list(dict.fromkeys([*incomparable(old, new, names), "topics"]))  # the first dropped some breadcrumbs
    return incomparable(old, new, names)
