"""`prune`: drops old pages or old articles, and shrinks the SQLite file."""

import sys
import time
from argparse import Namespace
from collections import Counter
from datetime import datetime

from newsbeat._clock import Clock
from newsbeat._days import cutoff_from
from newsbeat.archive import SearchOptions, prune
from newsbeat.cli.index_progress import IndexProgress
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import FAILED, INTERRUPTED, advise, complain, counted, in_megabytes, say, say_table
from newsbeat.errors import UsageError
from newsbeat.search.index.live import SearchIndex
from newsbeat.sites import Home, SiteTags
from newsbeat.store import Store

_PURGING = "Indexing {} again, so that the words of the dropped ones leave the search index's files."
_EXAMPLE = "For example: newsbeat prune --pages --older-than 90d --dry-run"


def run(arguments: Namespace) -> int:
    before, home = _cutoff(arguments), home_for_reading(arguments)
    with store_of(home) as store:
        if not store.exists:
            raise UsageError(f"Nothing has been collected in {home.path} yet, so there is nothing to prune.")
        _check_added_up(arguments, home)
        chosen = SearchOptions.named(vars(arguments)).chosen_sites(home, store, tell=complain)
        sites = sorted(chosen or store.articles.count())
        try:
            dropped = before is not None and _prune(
                store, sites, before, whole=arguments.articles, dry_run=arguments.dry_run
            )
            # Also when nothing was dropped just now: an earlier prune may have been stopped before this.
            store.index.on_progress = IndexProgress(_PURGING)
            is_forgotten = arguments.dry_run or SearchIndex(store).forget_dropped()
        except KeyboardInterrupt:
            complain("Stopped. Repeat the command to go on.")
            return INTERRUPTED
        if dropped or arguments.shrink:
            _report_space(store, shrink=arguments.shrink and not arguments.dry_run)
        if not is_forgotten:
            complain(f"No search finds pruned articles, but their words are still in {store.index.folder}.")
            complain("Repeat the command once it can be written, or delete that folder.")
            return FAILED
    return 0


def _check_added_up(arguments: Namespace, home: Home) -> None:
    """Whoever names a site of the tag may hope to narrow the tag down, and would lose the other sites' articles."""
    tagged = set(SiteTags(home.load_sites()).sites_with(arguments.tag) if arguments.tag and arguments.site else ())
    if (both := tagged.intersection(arguments.site)) and both != tagged:
        raise UsageError(
            f"Sites and tags add up, and a named site is among the tagged ones, so all {len(tagged):,} would be "
            "pruned. Give either its name or the tag."
        )


def _cutoff(arguments: Namespace) -> datetime | None:
    """None if the file is only to be shrunk."""
    what = arguments.pages or arguments.articles
    if arguments.shrink and not (what or arguments.site or arguments.tag) and arguments.older_than is None:
        return None
    if not what:
        raise UsageError(f"Say what to drop: --pages, which keeps the articles, or --articles. {_EXAMPLE}")
    if arguments.older_than is None:
        raise UsageError(f"Say how old they must be, with --older-than. {_EXAMPLE}")
    return cutoff_from(arguments.older_than, Clock().now())


def _prune(store: Store, sites: list[str], before: datetime, *, whole: bool, dry_run: bool) -> bool:
    """Whether anything was dropped."""
    articles, pages, kept, began = Counter[str](), Counter[str](), Counter[str](), time.monotonic()
    for batch in prune(store, sites, before, whole=whole, dry_run=dry_run):
        articles[batch.site] += batch.articles
        pages[batch.site] += batch.pages
        kept[batch.site] += batch.kept
        if sys.stderr.isatty():
            print(f"{articles.total():,}\x1b[K", end="\r", file=sys.stderr, flush=True)
        if batch.articles and not dry_run:  # SQLite keeps no queue of writers, so a collector needs a gap
            time.sleep(min((time.monotonic() - began) / 2, 0.2))
        began = time.monotonic()
    when = f"fetched before {before:%Y-%m-%d %H:%M %Z}"
    for site in +kept:
        say(f"{site}: keeping {counted(kept[site], 'old article')} whole for a pending repair.")
    if not articles.total():
        say(f"There is no {'other ' * bool(+kept)}{'article' if whole else 'page'} {when}.")
        return False
    rows: list[list[str | int]] = [[site, articles[site], pages[site]] for site in +articles]
    say_table([["site", "articles", "pages"], *rows])
    some, theirs = counted(articles.total(), "article"), counted(pages.total(), "page")
    what = (
        f"{some} {when}, with {theirs}"
        if whole
        else f"{theirs} of {some} {when}, and {'keep' if dry_run else 'kept'} the records"
    )
    say(f"Would drop {what}. Nothing was changed." if dry_run else f"Dropped {what}.")
    return not dry_run


def _report_space(store: Store, *, shrink: bool) -> None:
    if (spare := store.pruning.spare()) is None:
        say("MongoDB uses the freed space for new articles. Its own `compact` command gives it back to the disk.")
    elif shrink:
        say(f"The store's file is now {in_megabytes(store.pruning.shrink())} smaller.")
    else:
        advise(
            f"New articles will use the {in_megabytes(spare)} free in the file. To shrink it: newsbeat prune --shrink"
        )
