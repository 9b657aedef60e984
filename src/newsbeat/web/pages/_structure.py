"""A record's text is flat. Its stored page tells which paragraphs were subheadings, items of a list or quotations."""

from contextlib import suppress

from newsbeat.errors import DamagedPageError, MarkupError
from newsbeat.markup import parse
from newsbeat.records import Article
from newsbeat.store import Store

_ROLES = {"quotation": "blockquote, blockquote p", "item": "li", "heading": "h2, h3, h4, h5, h6"}
_LONGEST_HEADING = 120  # a longer one is a standfirst


def paragraphs_of(article: Article, store: Store) -> list[tuple[str, str]]:
    """Each with its role, which is "text" where the page is gone or says nothing else."""
    roles: dict[str, str] = {}
    with suppress(DamagedPageError, MarkupError):
        if page := store.articles.page(article.id or "", article.revision):
            roles = _roles(page.html)
    return [(each, roles.get(_key(each), "text")) for each in (article.body or "").split("\n\n") if each.strip()]


def _roles(html: bytes) -> dict[str, str]:
    tree = parse(html)
    found = ((_key(node.text()), role) for role, selector in _ROLES.items() for node in tree.css(selector))
    return {key: role for key, role in found if role != "heading" or len(key) <= _LONGEST_HEADING}


def _key(text: str) -> str:
    return "".join(text.split())
