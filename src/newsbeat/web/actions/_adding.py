"""Adds the sites of a list, and tells how their first rounds are going."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime
from threading import Lock

from newsbeat._structs import replace
from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.sites import Home, SiteAdder, add_tags, tag_key, tag_list, why_unusable
from newsbeat.web._context import Context
from newsbeat.web.actions._site_lists import NewSite, Remark, SiteList

_ONE_AT_A_TIME = Lock()  # from the check of the names to the last file
_SCHEME_CHECKS_AT_ONCE, _SCHEME_SECONDS = 32, 10


@dataclass(slots=True)
class Addition:
    added: list[NewSite] = field(default_factory=list)
    tagged: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what sites that were there have gained
    remarks: list[Remark] = field(default_factory=list)
    earlier_rounds: dict[str, datetime] = field(default_factory=dict)  # the last of each site that has come back


def add_sites(context: Context, listed: SiteList, tags: Sequence[str]) -> Addition:
    """Those that are chosen. If a name will not do, it gets a `problem`, none is added, and UsageError is raised."""
    done = Addition(remarks=list(listed.remarks))
    if context.collector and not context.home.settings.keys.get("defaults", {}).get("proxy"):
        _choose_schemes([each for each in listed.new if each.is_chosen and not each.start.has_scheme])
    with _ONE_AT_A_TIME:
        adder = SiteAdder(context.home, from_web=True)
        chosen = [each for each in listed.new if each.is_chosen]
        new = [each for each in chosen if not adder.knows(each.start.url)]
        _check_names(context, adder, new)
        done.earlier_rounds = _earlier_rounds(context, new)
        try:
            _write(adder, chosen, tags, done)
            _tag(context.home, tags_to_gain(context, listed, tags), done)
        finally:
            context.reload()
    if done.added:
        context.tell(f"Sites added in the web interface: {len(done.added):,}.")
    if context.collector:
        for name in done.earlier_rounds.keys() & context.roster.sites.keys():  # any other is due by itself
            context.collector.collect_now(name)
    return done


def tags_to_gain(context: Context, listed: SiteList, tags: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For each of the list's sites that are there already, and would gain some."""
    roster, gains = context.roster, {}
    for name, own in listed.known.items():
        had = set(map(tag_key, roster.tags_of(name)))
        if gained := tuple(tag for tag in tag_list([*own, *tags]) if tag_key(tag) not in had):
            gains[name] = gained
    return gains


def _choose_schemes(sites: list[NewSite]) -> None:
    """For those that were typed with none and have had no preview. One that is not reached in time stays https."""
    from newsbeat.collect.listings.scheme import working_address

    pool = ThreadPoolExecutor(_SCHEME_CHECKS_AT_ONCE)
    checks = {pool.submit(working_address, each.start.url): each for each in sites}
    for check in wait(checks, _SCHEME_SECONDS).done:
        checks[check].start = replace(checks[check].start, url=check.result(), has_scheme=True)
    pool.shutdown(wait=False, cancel_futures=True)


def _check_names(context: Context, adder: SiteAdder, sites: list[NewSite]) -> None:
    renamed = [each for each in sites if each.name != each.offered_name]
    with context.store() as store:
        in_archive = {each.name for each in renamed if next(store.articles.latest(each.name, with_imported=True), None)}
    errors: list[UsageError] = []
    for site in sorted(sites, key=lambda each: each.name != each.offered_name):
        try:
            if site.name != site.offered_name and (problem := why_unusable(site.name)):
                raise UsageError(problem)
            if site.name in in_archive:
                raise ConflictError(f'The archive has articles under "{site.name}". Choose another name.')
            site.problem = None
            adder.plan(site.start.url, site.name)
        except UsageError as error:
            site.problem = str(error)
            errors.append(error)
    if errors:
        raise errors[0]


def _earlier_rounds(context: Context, sites: list[NewSite]) -> dict[str, datetime]:
    with context.store() as store:
        records = map(store.sites.get, store.sites.reading_ahead(each.name for each in sites))
        return {each.name: each.last_round.ended for each in records if each.last_round}


def _write(adder: SiteAdder, sites: list[NewSite], tags: Sequence[str], done: Addition) -> None:
    for site in sites:
        start = site.start
        added = adder.add(start.url, site.name, userinfo=start.userinfo, tags=tag_list([*start.tags, *tags]))
        if added.new:
            done.added.append(site)
        else:
            text = f"{site.address} was added meanwhile."
            done.remarks.append(Remark("known", site.in_file, start.line, text, added.name))


def _tag(home: Home, gains: dict[str, tuple[str, ...]], done: Addition) -> None:
    for name, file in home.site_files().items():
        try:
            if name in gains and (gained := add_tags(file, gains[name], home.default_tags)):
                done.tagged[name] = gained
        except (SettingsError, ConflictError):  # the message may quote a line of the file
            text = "This site was not tagged, since its file has a fault or cannot be written:"
            done.remarks.append(Remark("wrong_tag", False, None, text, name))
