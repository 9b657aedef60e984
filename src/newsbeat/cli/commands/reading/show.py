"""`show`: prints one article, as text, Markdown or JSON, or its stored page."""

import sys
from argparse import Namespace

from newsbeat.archive import MarkdownText, find_article
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import advise, as_text, say, say_json, say_links_and_images, wrapped
from newsbeat.errors import StoreError, UsageError
from newsbeat.records import Article
from newsbeat.sites import Masks
from newsbeat.store import Store

_FACTS = (
    "url",
    "authors",
    "published",
    "modified",
    "topics",
    "language",
    "paywalled",
    "partial",
    "reservations",
    "taken_down",
    "site",
    "id",
)


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    with store_of(home, masks=(masks := Masks(home))) as store:
        article = find_article(arguments.id, store)
        if arguments.revision not in (None, article.revision):
            article = _revision(article, arguments.revision, store)
        article = masks.with_alias(article)
        if arguments.json:
            say_json(article.to_dict(), indent=2)
        elif arguments.markdown:
            print(MarkdownText(home, store).whole(article), end="")
        elif not arguments.html:
            _say_article(article)
        elif (page := store.articles.page(article.id or "", article.revision)) is None:
            raise StoreError(f"The page of article {article.id} was pruned. For its text, leave out --html.")
        elif sys.stdout.isatty():
            say(page.as_html().decode())
        else:
            print(page.as_html().decode())
    return 0


def _revision(latest: Article, number: int, store: Store) -> Article:
    for article in store.articles.earlier(latest.id or ""):
        if article.revision == number:
            return article
    raise UsageError(f"Article {latest.id} has no revision {number}. Its latest is {latest.revision}.")


def _say_article(article: Article) -> None:
    say(article.title or "(no title)")
    say()
    for name in _FACTS:
        if value := getattr(article, name):
            say(f"{name.replace('_', ' '):<10} {as_text(value)}")
    if article.revision > 1:
        advise(f"revision   {article.revision}; see: newsbeat history {(article.id or '')[:8]}")
    say()
    say(wrapped(article.body or "(no text)"))
    say_links_and_images(article)
