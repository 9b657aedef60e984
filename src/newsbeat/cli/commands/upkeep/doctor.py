"""`doctor`: checks the settings, the sites, the watches, the store, its index and the browser, and changes nothing."""

import asyncio
import os
from argparse import Namespace
from collections.abc import Collection, Iterable, Iterator
from contextlib import aclosing, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat.alerts.channels import why_unusable
from newsbeat.cli.terminal import FAILED, WRONG_USAGE, advise, counted, say, say_json
from newsbeat.crawl import CrawlError, Fetcher, browser_problem
from newsbeat.errors import NewerStoreError, NewsbeatError, SettingsError
from newsbeat.health import audit_rules
from newsbeat.records import Fault
from newsbeat.runtime.home_index import index_of
from newsbeat.search.index.audit import audit_index
from newsbeat.service import cluster
from newsbeat.service.renaming import audit_renames
from newsbeat.sites import (
    Home,
    Roster,
    audit_folder,
    audit_settings,
    audit_sites,
    audit_space,
    exposed_store,
    read_listening,
)
from newsbeat.store import DAMAGE_LOG, SiteRecord, audit_store, open_inspector
from newsbeat.urls.redaction import redacted
from newsbeat.watches.audit import audit_watches
from newsbeat.watches.files import load_watches, watches_folder

_MOST_SHOWN = 10  # of one check
_OF_FILES = ("settings", "sites", "alerts", "watches")


@dataclass(slots=True)
class _Check:
    name: str
    summary: str = ""
    faults: list[Fault] = field(default_factory=list)
    wrong_settings: bool = False

    @property
    def state(self) -> str:
        return "ok" if not self.faults else "warning" if all(each.mild for each in self.faults) else "fault"


class _Examination:
    def __init__(self) -> None:
        self.checks: list[_Check] = []

    @contextmanager
    def of(self, name: str) -> Iterator[_Check]:
        """An error is one more fault, and ends this check alone."""
        self.checks.append(check := _Check(name, wrong_settings=name in _OF_FILES))
        try:
            yield check
        except NewsbeatError as error:
            check.faults += map(Fault, str(error).splitlines())
            check.wrong_settings |= isinstance(error, SettingsError | NewerStoreError)
        except OSError as error:
            check.faults.append(Fault(f"{error.filename}: {error.strerror}.", "Check its permissions."))


def run(arguments: Namespace) -> int:
    home, examination = Home.locate(arguments.home), _Examination()
    DAMAGE_LOG.disabled = True  # it is told as a fault
    _examine(home, examination, full=arguments.full)
    checks = examination.checks
    faulty = [each for each in checks if each.state == "fault"]
    if arguments.json:
        say_json({"ok": not faulty, "full": arguments.full, "checks": list(map(_as_json, checks))}, indent=2)
    else:
        _say_checks(checks, full=arguments.full)
    return 0 if not faulty else WRONG_USAGE if any(each.wrong_settings for each in faulty) else FAILED


def _examine(home: Home, examination: _Examination, *, full: bool) -> None:
    roster, readable = Roster({}, {}), False
    with examination.of("home") as check:
        check.summary = str(home.path) + " is not there yet" * (not os.path.lexists(home.path))
        check.faults += audit_folder(home)
    with examination.of("settings") as check:
        check.faults += audit_settings(home)
        check.summary = home.settings_file.name if home.settings_file.exists() else "the defaults"
        readable = True
    with examination.of("sites") as check:
        files = home if readable else home.without_settings()
        roster = files.load_sites()
        check.summary = counted(len(roster.names), "site")
        check.faults += audit_sites(home, Roster(roster.sites, files.load_sites(os.environ).broken))
    if not readable:  # all else depends on them
        return
    with examination.of("alerts") as check:
        channels = home.channels(os.environ)
        check.summary = counted(len(channels), "channel") if channels else "no channel is set"
        check.faults += (Fault(f"{each.label}: {why}") for each in channels if (why := why_unusable(each)))
    if os.path.lexists(watches_folder(home)):
        with examination.of("watches") as check:
            watches = load_watches(home, os.environ)
            check.summary = counted(len(watches.names), "watch", "watches")
            check.faults += audit_watches(home, watches, roster, Clock().now())
    with examination.of("web") as check:
        listening = read_listening(None, home.settings.keys.get("web", {}), os.environ)
        check.summary = f"{listening.host}, port {listening.port}" if listening else "off"
    if home.has_broker:
        with examination.of("broker") as check:
            asyncio.run(_examine_broker(home, check))
    needing = _examine_store(home, roster, examination, full=full)
    with examination.of("browser") as check:
        _examine_browser(roster, needing, check)


def _examine_browser(roster: Roster, needing: Collection[str], check: _Check) -> None:
    """`needing` are the sites that have been seen to need it."""
    keys = {name: site.browser for name, site in roster.sites.items()}
    if keys and set(keys.values()) == {"never"}:
        check.summary = "no site may use it"
        return
    names = sorted(name for name, key in keys.items() if key == "always" or (key == "auto" and name in needing))
    try:
        check.summary = asyncio.run(_try_browser())
    except CrawlError as error:
        if names:
            shown = ", ".join(names[:_MOST_SHOWN]) + ", ..." * (len(names) > _MOST_SHOWN)
            check.summary = f"needed by {shown}"
            check.faults.append(Fault(f"Pages cannot be rendered: {error.reason}"))
        elif browser_problem():
            check.summary = f"no site needs it so far, and {error.reason}"
        else:
            check.summary = "no site needs it so far"
            check.faults.append(Fault(f"Pages cannot be rendered: {error.reason}", mild=True))


async def _try_browser() -> str:
    async with Fetcher() as fetcher:
        return await fetcher.try_browser()


async def _examine_broker(home: Home, check: _Check) -> None:
    assert home.broker is not None
    check.summary = home.broker.name
    cluster.require_celery()
    async with aclosing(cluster.Broker(home.broker)) as broker:
        await broker.ping()


def _examine_store(home: Home, roster: Roster, examination: _Examination, *, full: bool) -> list[str]:
    """Gives the sites that have been seen to need the browser."""
    needing = []
    with examination.of("store") as check:
        if isinstance(address := home.store_address, Path) and not address.is_relative_to(home.path):
            check.faults += audit_space(address)
        check.faults += exposed_store(home, address) if isinstance(address, Path) else ()
        inspector = open_inspector(address)
        with closing(inspector.store) as store:
            check.summary = inspector.summary()
            check.faults += audit_store(inspector, roster.names, full=full) if store.exists else ()
            if store.exists and not inspector.damage.met:
                with examination.of("index") as index:
                    store.index = index_of(home)
                    index.summary, index.faults = audit_index(store, full=full)
            if store.exists and check.state != "fault":
                check.faults += audit_renames(home, store)
                needing = [name for name in roster.sites if _needs_browser(store.sites.get(name))]
                with examination.of("rules") as rules:
                    rules.summary = "tried on each site's latest pages"
                    rules.faults += (fault for site in roster.sites.values() for fault in audit_rules(site, store))
    return needing


def _needs_browser(record: SiteRecord) -> bool:
    return bool(record.browser_problem) or any(each.needed for each in record.browser.values())


def _as_json(check: _Check) -> dict[str, object]:
    faults = [{"text": redacted(each.text), "fix": each.fix or None, "warning": each.mild} for each in check.faults]
    return {"name": check.name, "state": check.state, "summary": check.summary, "faults": faults}


def _say_checks(checks: list[_Check], *, full: bool) -> None:
    for check in checks:
        say(
            f"{check.state if check.state == 'ok' else check.state.upper():<8} {check.name:<9} {check.summary}".rstrip()
        )
        _say_faults(sorted(check.faults, key=lambda each: each.mild)[:_MOST_SHOWN])
        if len(check.faults) > _MOST_SHOWN:
            say(f"  - and {len(check.faults) - _MOST_SHOWN:,} more, which --json lists")
    mild = [fault.mild for check in checks for fault in check.faults]
    found = counted(mild.count(False), "fault") if not all(mild) else "No faults"
    found += f", {counted(sum(mild), 'warning')}" * any(mild)
    advise(f"\n{found}." + " To read the whole store: newsbeat doctor --full" * (not full))


def _say_faults(faults: Iterable[Fault]) -> None:
    for fault in faults:
        advise(f"  - {redacted(fault.text)}" + f"\n    {fault.fix}" * bool(fault.fix))
