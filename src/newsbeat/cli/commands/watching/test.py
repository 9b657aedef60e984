"""`watch test`: shows what a watch would have matched lately, and tries its channels. It changes nothing."""

import os
import sys
from argparse import Namespace
from itertools import islice

from newsbeat._clock import Clock
from newsbeat.archive import Archive
from newsbeat.cli.commands.reading.search import say_hit
from newsbeat.cli.commands.watching.send import require_destination
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import FAILED, complain, say_json
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.sites import Masks, SiteTags
from newsbeat.watches.audit import NameCheck
from newsbeat.watches.files import load_watches
from newsbeat.watches.frequency import frequency_of
from newsbeat.watches.report import described
from newsbeat.watches.watch import Watch

_SHOWN = 20
_IN_A_TRIAL = 3  # articles


def run(arguments: Namespace) -> int:
    home, clock = home_for_reading(arguments), Clock()
    watch = load_watches(home, os.environ, only=arguments.name).get(arguments.name)
    if arguments.send:
        require_destination(watch)
    sites, masks, newest = home.load_sites(), Masks(home), list[Article]()
    limit = arguments.limit or (None if arguments.json or arguments.limit == 0 else _SHOWN)
    with store_of(home, masks=masks) as store:
        matches = map(masks.with_alias, Archive(home, store, clock).watch(watch.name))
        for article in islice(matches, limit and min(limit, sys.maxsize)):
            say_json(article.to_dict()) if arguments.json else say_hit(article, watch.query.text)
            newest += [article][: _IN_A_TRIAL - len(newest)]
        sys.stdout.flush()
        complain(f"It looks for: {described(watch)}")
        if store.articles.count():
            filters = watch.filters.resolved(SiteTags(sites), clock.now())
            complain(str(frequency_of(Searcher(store), watch.query.text, filters, clock.now().date())))
        else:
            complain(f"Nothing has been collected in {home.path} yet.")
        if next(matches, None):
            complain("These are the newest. For all of them, add --limit 0.")
    for problem in NameCheck(sites).problems(watch):
        complain(problem)
    return _try_channels(watch, newest, clock) if arguments.send else 0


def _try_channels(watch: Watch, articles: list[Article], clock: Clock) -> int:
    from newsbeat.watches.delivery.actions import send_trial

    outcomes = send_trial(watch, articles, clock)
    for channel, why in outcomes.items():
        complain(f"{channel.label}: {f'failed. {why}' if why else 'sent.'}")
    return FAILED if any(outcomes.values()) else 0
