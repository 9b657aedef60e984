"""Articles and sites as a person names them."""

from collections.abc import Iterable
from contextlib import suppress

from newsbeat.errors import AddressError, NoArticleError, UsageError
from newsbeat.records import Article
from newsbeat.sites import Home, unknown_site
from newsbeat.store import Store
from newsbeat.urls.addresses import address_id, redact, typed

_MOST_LISTED = 5


def find_article(text: str, store: Store) -> Article:
    """By its id, the beginning of that, or its address."""
    text = text.strip().removeprefix("'")  # as CSV guards an id that looks like a number
    ids = store.articles.ids_beginning(text.lower(), _MOST_LISTED) if text.isalnum() else []
    if len(ids) > 1 and text not in ids:
        raise UsageError(f'Several ids begin with "{text}", such as {", ".join(ids)}. Give more of it.')
    if ids and (article := store.articles.get(ids[0])):
        return article
    with suppress(AddressError):
        for link in store.links.get([text.lower() if text.isalnum() else address_id(typed(text))]).values():
            if link.article is None:
                raise NoArticleError(
                    f"{link.url} is not stored. It is {link.state} ({link.reason or 'not tried yet'})."
                )
            if article := store.articles.get(link.article):
                return article
            raise NoArticleError(f"The article at {link.url} was pruned.")
    raise NoArticleError(f'There is no article "{redact(text)}". Ids are in the output of collect and of export.')


def chosen_sites(given: str | Iterable[str] | None, home: Home, store: Store) -> tuple[str, ...]:
    """Each must have a site file or articles."""
    sites = (given,) if isinstance(given, str) else tuple(given or ())
    names = [*home.site_files(), *store.articles.count()] if sites else []
    for name in sites:
        if name not in names:
            raise unknown_site(name, names)
    return sites
