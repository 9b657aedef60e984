"""Opens the home folder and its store for a command."""

from argparse import Namespace
from contextlib import closing
from dataclasses import replace

from newsbeat.cli._terminal import complain
from newsbeat.errors import SettingsError
from newsbeat.extraction import Rules
from newsbeat.sites import Home, Site
from newsbeat.store import Store, open_store


def home_for_writing(arguments: Namespace) -> Home:
    home = Home.locate(arguments.home)
    if home.settings_problem:
        raise SettingsError(home.settings_problem)
    return home


def home_for_reading(arguments: Namespace) -> Home:
    home = Home.locate(arguments.home)
    if home.settings_problem:
        complain(home.settings_problem)
    return home


def store_of(home: Home, *, create: bool = False) -> "closing[Store]":
    return closing(open_store(home.store_address, create=create))


def learnt_rules(site: Site, store: Store) -> Rules:
    """The site's rules, with what was learnt of it."""
    record = store.sites.get(site.name)
    return replace(site.rules, furniture=record.furniture, learnt=record.learnt)


def no_sites(home: Home) -> str:
    return f"There are no sites in {home.path} yet. Begin with: newsbeat collect https://example.org/"
