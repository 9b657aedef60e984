import sys
from argparse import Namespace

from newsbeat.cli._article import find_article, say_article
from newsbeat.cli._opening import home_for_reading, learnt_rules, store_of
from newsbeat.cli._terminal import say, say_json
from newsbeat.errors import StoreError, UsageError
from newsbeat.extraction import escaped, read_page
from newsbeat.records import Article
from newsbeat.sites import Site
from newsbeat.store import Store


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    with store_of(home) as store:
        article = find_article(arguments.id, store)
        if arguments.revision not in (None, article.revision):
            article = _revision(article, arguments.revision, store)
        if arguments.json:
            say_json(article.to_dict(), indent=2)
        elif not (arguments.html or arguments.markdown):
            say_article(article)
        elif (page := store.articles.page(article.id or "", article.revision)) is None:
            raise StoreError(f"Article {article.id} has no stored page.")
        elif arguments.markdown:
            site = home.load_sites().sites.get(article.site or "") or Site(name=article.site or "", start=())
            body = read_page(page, learnt_rules(site, store), markdown=True).article.body
            say(f"# {escaped(article.title or article.url)}\n\n{body or ''}")
        elif sys.stdout.isatty():
            say(page.html.decode())
        else:
            print(page.html.decode())
    return 0


def _revision(latest: Article, number: int, store: Store) -> Article:
    for article in store.articles.earlier(latest.id or ""):
        if article.revision == number:
            return article
    raise UsageError(f"Article {latest.id} has no revision {number}. Its latest is {latest.revision}.")
