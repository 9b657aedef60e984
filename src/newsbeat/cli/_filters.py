"""Reads the flags by which articles are chosen. `_arguments.add_filter_flags` declares them."""

from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat._days import days_from
from newsbeat.archive import chosen_sites
from newsbeat.sites import Home
from newsbeat.store import Filters, Store


def filters_from(arguments: Namespace, home: Home, store: Store) -> Filters:
    since, until = days_from(arguments.since, arguments.until, Clock().now())
    given = {name: getattr(arguments, name) for name in ("author", "topic", "language", "story")}
    return Filters(sites=chosen_sites(arguments.site, home, store), since=since, until=until, **given)
