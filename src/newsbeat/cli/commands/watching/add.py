"""`watch add`: checks a new watch, writes its file, and marks where its news begins."""

import os
from argparse import Namespace
from datetime import date, datetime

from newsbeat._clock import Clock
from newsbeat._days import days_from
from newsbeat.archive import FILTER_NAMES, SearchOptions
from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.searching import query_from
from newsbeat.cli.terminal import as_text, complain
from newsbeat.errors import StoreError, UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Home
from newsbeat.watches.audit import NameCheck
from newsbeat.watches.delivery.actions import start
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.editing import Keys, draft_watch, new_secret, write_watch
from newsbeat.watches.report import described
from newsbeat.watches.watch import Watch
from newsbeat.watches.watch_file import watch_of


def run(arguments: Namespace) -> int:
    home, now, options = home_for_writing(arguments), Clock().now(), SearchOptions.named(vars(arguments))
    if arguments.query_flag is not None:
        if arguments.query:
            raise UsageError("The query is given twice, after the name and with --query. Give one of them.")
        arguments.query = [arguments.query_flag]
    if not "".join(arguments.query).strip() and options == SearchOptions():
        raise UsageError(
            "Give a query or a filter after the name, as in: newsbeat watch add trust '\"Harbour Trust\"'\n"
            'To watch every article, write query = "" into a watch\'s file.'
        )
    keys = _keys(arguments, options, now)
    watch = watch_of(draft := draft_watch(home, arguments.name, keys, now), now, os.environ)
    query_from(arguments.query)  # it tells of quotes that the shell removed
    unset = _unset_variables(watch)
    with store_of(home) as store:
        options.filters(home, store, now, tell=complain)  # it refuses a site or a tag as `search` does
        write_watch(draft)
        try:
            if store.exists:
                start(watch.name, home, store, clock_of(home, store))
        except StoreError as error:
            complain(f"{error}\nThe watch is added all the same. A collector will begin it at the time of its file.")
    for line in (*_description(watch, home, now, made_secret=keys.get("secret") != arguments.secret), *unset):
        complain(line)
    return 0


def _keys(arguments: Namespace, options: SearchOptions, now: datetime) -> Keys:
    """Of a repeated day, the one that lets the most pass, as in `search`."""
    lists = {name: getattr(options, name) for name in FILTER_NAMES.values() if name not in ("since", "until")}
    given = {
        "since": min(options.since, key=lambda text: days_from(text, None, now)[0] or date.min, default=None),
        "until": max(options.until, key=lambda text: days_from(None, text, now)[1] or date.max, default=None),
        "notify": arguments.notify or None,
        "when": arguments.when,
        "timezone": arguments.timezone,
        "webhook": arguments.webhook,
        "secret": new_secret() if arguments.webhook and arguments.secret is None else arguments.secret,
    }
    return {
        "query": " ".join(arguments.query).strip(),
        **{name: values for name, values in lists.items() if values},
        **{name: value for name, value in given.items() if value is not None},
    }


def _unset_variables(watch: Watch) -> list[str]:
    """The collector may have what this shell lacks. An address that is complete and wrong raises UsageError."""
    from newsbeat.alerts.channels import why_unusable

    for channel in watch.channels:
        if not channel.problem and (why := why_unusable(channel)):
            raise UsageError(f"--notify, {channel.label}: {why}")
    problems = dict.fromkeys(each.problem for each in destinations(watch) if each.problem)
    return [*problems, "That is so in this shell. What counts is the environment of `collect` or `run`."] * bool(
        problems
    )


def _description(watch: Watch, home: Home, now: datetime, *, made_secret: bool) -> list[str]:
    lines = [f"Added {watch.name}: {watch.file}", f"It looks for: {described(watch)}"]
    if watch.channels and (digest := watch.next_digest(now)):
        lines.append(f"New matches are gathered for a digest. The first is due on {as_text(digest)}.")
    elif watch.when:
        lines.append(
            "--when times the digest for --notify, and there is none."
            + " A webhook gets no digest." * bool(watch.webhook)
        )
    if watch.webhook and made_secret:
        lines.append('The webhook is signed with a new "secret", which is in that file. Give it to the receiver.')
    if not destinations(watch):
        lines.append(f"It has no --notify or --webhook, so it is only a feed: /watches/{watch.name}.atom")
    lines += NameCheck(home.load_sites()).problems(watch)
    trial = " --send" * bool(destinations(watch))
    return [*lines, f"To try it: newsbeat watch test {watch.name}{trial}"]
