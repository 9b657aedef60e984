"""`collect`: adds the given addresses as sites, and runs one round of them or of every site."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from newsbeat._clock import Clock
from newsbeat._days import since_from
from newsbeat._structs import replace
from newsbeat.cli.alerting import alert_on_store_failure, as_notice, channel_problems
from newsbeat.cli.commands.collecting.process_setup import run_until_stopped, tune_process
from newsbeat.cli.commands.collecting.progress import show_rounds
from newsbeat.cli.opening import home_for_collecting, no_sites, store_of
from newsbeat.cli.site_names import tagged_sites, tell_of_userinfo
from newsbeat.cli.terminal import FAILED, WRONG_USAGE, complain, counted, say
from newsbeat.collect.listings.scheme import working_address
from newsbeat.errors import AddressError, UsageError
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.collect_once import collect
from newsbeat.service.watching import Watching
from newsbeat.sites import Home, Roster, Site, SiteAdder, unknown_site
from newsbeat.urls.addresses import has_scheme, origin_of
from newsbeat.urls.redaction import redacted

_SCHEME_CHECKS_AT_ONCE = 64
_MOST_NAMED = 5

_Accounts = dict[str, tuple[str, str]]  # a name and a password, by origin


def run(arguments: Namespace) -> int:
    tune_process(one_round=True)
    since = None if arguments.since is None else since_from(arguments.since, Clock().now())
    home, began = home_for_collecting(arguments), time.monotonic()
    tagged = tagged_sites(arguments, home)
    chosen, mistyped = _chosen(arguments.sites, home)
    roster = home.load_sites(secrets=os.environ)
    unnamed = [name for name in tagged if name not in chosen] if arguments.sites or tagged else roster.names
    if not chosen and not unnamed:
        if not mistyped:
            raise UsageError(no_sites(home))
        return WRONG_USAGE
    if tagged and (untagged := [name for name in chosen if name not in (*tagged, *arguments.sites)]):
        complain(f"Here --tag chooses sites, and gives none a tag. For that: newsbeat add {untagged[0]} --tag NAME")
    names = [*chosen, *_unpaused(unnamed, roster)]
    for name in names:
        if name in roster.broken:
            complain(roster.broken[name])
    rounds = [
        (_with_accounts(roster.sites[name], chosen.get(name)), Progress(name)) for name in names if name in roster.sites
    ]
    progress = [each for _, each in rounds]
    channels, unsent = home.channels(os.environ), list[str]()
    watching = Watching(home, roster, os.environ, (of_watches := list[str]()).append)
    with alert_on_store_failure(home), store_of(home, create=True) as store:
        clock = clock_of(home, store)
        collecting = partial(
            collect,
            rounds,
            store,
            set(roster.names),
            clock,
            since=since,
            channels=channels,
            home=home.path,
            watching=watching,
        )
        stopped = run_until_stopped(_with_progress(progress, collecting, unsent))
    _report(progress, time.monotonic() - began, stopped=bool(stopped), archive=since is not None)
    for problem in (*(unsent or channel_problems(channels)), *of_watches):
        complain(problem)
    if stopped:
        return stopped
    if mistyped or len(rounds) < len(names):
        return WRONG_USAGE
    return FAILED if any(each.errors for each in progress) else 0


def _chosen(texts: list[str], home: Home) -> tuple[dict[str, _Accounts], bool]:
    """The sites that were asked for, new ones added, with the passwords typed; and whether any was mistyped."""
    if not texts:
        return {}, False
    from newsbeat.sites.lists import start_address, typed_userinfo

    adder, existing, urls, mistyped = SiteAdder(home), list(home.site_files()), {}, False
    for text in texts:
        try:
            if text not in existing:
                urls[text] = start_address(text)
        except AddressError as error:
            complain(str(unknown_site(text, existing) if existing and text.replace("-", "").isalnum() else error))
            mistyped = True
    if unsure := [text for text, url in urls.items() if not has_scheme(text) and not adder.knows(url)]:
        with ThreadPoolExecutor(_SCHEME_CHECKS_AT_ONCE) as pool:
            urls.update(zip(unsure, pool.map(working_address, [urls[text] for text in unsure]), strict=True))
    chosen: dict[str, _Accounts] = {}
    for text in texts:
        if text in urls:
            userinfo = typed_userinfo(text)
            accounts = chosen.setdefault(_add(urls[text], userinfo, adder), {})
            accounts.update({origin_of(urls[text]): userinfo} if userinfo else {})
        elif text in existing:
            chosen.setdefault(text, {})
    return chosen, mistyped


def _with_accounts(site: Site, typed: _Accounts | None) -> Site:
    return replace(site, access=replace(site.access, accounts={**site.access.accounts, **typed})) if typed else site


def _unpaused(names: list[str], roster: Roster) -> list[str]:
    paused = [name for name in names if name in roster.sites and roster.sites[name].paused]
    if paused:
        shown = ", ".join(paused[:_MOST_NAMED]) + ", ..." * (len(paused) > _MOST_NAMED)
        complain(f"Skipped {counted(len(paused), 'paused site')}: {shown}. To go on: newsbeat resume {paused[0]}")
    return [name for name in names if name not in paused]


def _add(url: str, userinfo: tuple[str, str] | None, adder: SiteAdder) -> str:
    added = adder.add(url, userinfo=userinfo)
    tell_of_userinfo(added)
    if added.new:
        complain(f"Added {added.name}. Its rules are in {added.file}")
    return added.name


async def _with_progress(
    progress: list[Progress], collecting: Callable[[], Awaitable[list[str]]], unsent: list[str]
) -> None:
    async with show_rounds(progress):
        unsent += await collecting()


def _list_stories(progress: Progress) -> None:
    kinds = {"": progress.headlines, "(revised) ": progress.revised, "(taken down) ": progress.taken_down}
    if any(kinds.values()):
        say(progress.site)
    for mark, stories in kinds.items():
        for article_id, title in stories:
            say(f"  {article_id[:8]}  {mark}{redacted(title)}")


def _report(progress: list[Progress], seconds: float, *, stopped: bool, archive: bool) -> None:
    with_stories = [each for each in progress if each.headlines]
    for each in progress:
        _list_stories(each)
    sys.stdout.flush()
    for each in progress:
        for problem in each.errors:
            complain(f"{each.site} failed. {problem}.")
        for note in each.notes:
            complain(f"{each.site}: {note}")
        if each.failed:
            complain(f"{each.site}: {counted(each.failed, 'page')} failed. See why: newsbeat status {each.site}")
        for message in each.messages:
            complain(as_notice(message))
    new = sum(len(each.headlines) for each in progress)
    stories = counted(new, "new story", "new stories") if new else "No new stories"
    revised, gone = sum(len(each.revised) for each in progress), sum(len(each.taken_down) for each in progress)
    stories += f", {revised:,} revised" * bool(revised) + f", {gone:,} taken down" * bool(gone)
    complain(f"{stories} from {counted(len(progress), 'site')} in {seconds:.1f} s.")
    if stopped:
        complain(f"Stopped. {'The same command' if archive else 'The next collect'} goes on from here.")
    elif with_stories:
        complain(f"Read one: newsbeat show {with_stories[0].headlines[0][0][:8]}")
