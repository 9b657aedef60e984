"""Reads the flags by which articles are chosen. `_arguments.add_filter_flags` declares them."""

from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat._days import days_from
from newsbeat.sites import Home, unknown_site
from newsbeat.store import Filters, Store


def filters_from(arguments: Namespace, home: Home, store: Store) -> Filters:
    since, until = days_from(arguments.since, arguments.until, Clock().now())
    names = [*home.site_files(), *store.articles.count()] if arguments.site else []
    for name in arguments.site:
        if name not in names:
            raise unknown_site(name, names)
    given = {name: getattr(arguments, name) for name in ("author", "topic", "language", "story")}
    return Filters(sites=tuple(arguments.site), since=since, until=until, **given)
