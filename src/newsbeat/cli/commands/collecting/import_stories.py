"""`import`: stores the stories of archives, saved pages and addresses, and starts no collecting."""

import os
import shlex
import sqlite3
import sys
import time
from argparse import Namespace
from contextlib import aclosing, closing, suppress
from functools import partial
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

from newsbeat.cli.commands.collecting.process_setup import run_until_stopped, tune_process
from newsbeat.cli.commands.collecting.progress import show_progress
from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.terminal import FAILED, WRONG_USAGE, complain, counted, in_megabytes, say_json
from newsbeat.errors import AddressError, NewsbeatError, UsageError, first_of
from newsbeat.health import in_words
from newsbeat.importing.captures import Outcome, Tally
from newsbeat.importing.inputs import STANDARD_INPUT
from newsbeat.importing.job import Import
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.spool import Spool
from newsbeat.importing.workers import Workers
from newsbeat.runtime.services import open_services
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Home
from newsbeat.sites.lists import is_address, start_address
from newsbeat.store import Store
from newsbeat.urls.addresses import redact, typed, typed_with_userinfo
from newsbeat.urls.redaction import redacted_name

if TYPE_CHECKING:
    from rich.console import RenderableType

_OUTCOMES = {
    Outcome.REVISED: "An edit, stored as a revision",
    Outcome.COMPLETED: "More of a story that was partial",
    Outcome.PART: "A later page of a story",
    Outcome.UNCHANGED: "The story is stored, and has not changed",
    Outcome.DUPLICATE: "The story is stored under another address",
    Outcome.KNOWN: "Stored before",
}
_FILE_ENDINGS = (".zip", ".md", ".mov", ".py", ".sh", ".gz", ".warc", ".wacz")  # some are top-level domains too
_MOST_WORKERS = 16  # the one process that writes cannot keep up with more
_MORE_ROOM = "Set TMPDIR to a folder with more room."
_M_ARENA_MAX = -8
_MOST_NAMED = 10


def run(arguments: Namespace) -> int:
    began, (paths, addresses) = time.monotonic(), _sorted_out(arguments.inputs)
    if arguments.url and (addresses or len(paths) > 1 or paths[0].is_dir()):
        raise UsageError("--url is the address of one saved page, so give it just one file.")
    url, home, tally = arguments.url and typed(arguments.url), home_for_writing(arguments), Tally()
    tune_process()
    _share_one_heap()
    with store_of(home, create=True) as store:
        sites = SiteChoice(home, store, arguments.site)
        workers = Workers(arguments.jobs or min(_cores(), _MOST_WORKERS), sites.largest_page, tune_process)
        try:
            stopped = run_until_stopped(_import(home, store, sites, workers, tally, paths, addresses, url))
        except Exception as errors:
            _report(tally, sites, time.monotonic() - began)
            if isinstance(error := first_of(errors), sqlite3.Error):  # the store's own are StoreErrors
                raise NewsbeatError(f"A temporary file cannot be written: {error}. {_MORE_ROOM}") from None
            raise error from None
    for problem in sites.broken.values():
        complain(problem)
    if arguments.json:
        say_json(_as_json(tally), indent=2)
    _report(tally, sites, time.monotonic() - began)
    if stopped:
        complain("Stopped. The same command goes on from here.")
    return stopped or (WRONG_USAGE if tally.mistakes or sites.broken else FAILED if tally.failures else 0)


async def _import(
    home: Home,
    store: Store,
    sites: SiteChoice,
    workers: Workers,
    tally: Tally,
    paths: list[Path],
    addresses: list[str],
    url: str | None,
) -> None:
    async with (
        show_progress(partial(_totals, tally), partial(_bar, tally)),
        open_services(store, set(sites.roster.names), clock_of(home, store), home.path) as services,
        aclosing(workers),
    ):
        with closing(Spool()) as spool:
            await Import(services, sites, workers, spool, tally, complain).run(paths, addresses, url)


def _sorted_out(inputs: list[str]) -> tuple[list[Path], list[str]]:
    """The files and folders, and the addresses. Nothing is imported if one is neither."""
    paths, addresses = list[Path](), list[str]()
    for text in dict.fromkeys(inputs):
        path = Path(text).expanduser()
        if text == "-":
            paths.append(STANDARD_INPUT)
        elif text and "://" not in text and os.path.exists(path):  # noqa: PTH110 (it takes any name)
            paths.append(path)
        elif "*" in text and "://" not in text and (found := glob(str(path))):  # noqa: PTH207 (Windows leaves it to us)
            paths += map(Path, sorted(found))
        else:
            addresses.append(_address(text))
    return paths, addresses


def _address(text: str) -> str:
    bare = text.strip().strip("<>")
    try:
        if "://" in bare or (is_address(bare) and not bare.partition("/")[0].lower().endswith(_FILE_ENDINGS)):
            start_address(text)
            return typed_with_userinfo(text.strip().strip("<>"))
    except AddressError:
        pass
    raise UsageError(f'"{redact(text)}" is neither a file, a folder nor a web address.')


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own. Pages pass from thread to thread, so each would keep growing."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _totals(tally: Tally) -> str:
    read = f"{in_megabytes(tally.read)} of {in_megabytes(tally.size)}   " * bool(tally.size)
    waiting = f"   waiting for the round of {redacted_name(min(tally.waiting_for))}" if tally.waiting_for else ""
    return f"{read}captures {tally.outcomes.total():,}   new stories {tally.new.total():,}{waiting}"


def _bar(tally: Tally) -> "RenderableType":
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    table, is_reading = Table.grid(padding=(0, 2)), tally.read < tally.size
    table.add_row(ProgressBar(tally.size if is_reading else None, tally.read, width=16), Text(_totals(tally)))
    return table


def _left_out(tally: Tally) -> dict[str, int]:
    return {str(reason): number for reason, number in tally.outcomes.most_common() if reason not in tuple(Outcome)}


def _as_json(tally: Tally) -> dict[str, object]:
    outcomes = {each.value: tally.outcomes[each] for each in Outcome}
    return {"captures": tally.outcomes.total(), **outcomes, "left_out": _left_out(tally), "sites": dict(tally.new)}


def _report(tally: Tally, sites: SiteChoice, seconds: float) -> None:
    new, captures = counted(tally.new.total(), "new story", "new stories"), counted(tally.outcomes.total(), "capture")
    complain(f"{new} from {captures} in {seconds:,.1f} s.")
    for name, number in tally.new.most_common(_MOST_NAMED):
        complain(f"{number:>9,}  {name}")
    if len(tally.new) > _MOST_NAMED:
        complain(f"{'':9}  and {counted(len(tally.new) - _MOST_NAMED, 'more site')}")
    others = {words: tally.outcomes[each] for each, words in _OUTCOMES.items() if tally.outcomes[each]}
    left_out = {f"{in_words(reason)} ({reason})": number for reason, number in _left_out(tally).items()}
    for heading, counts in (
        ("Of stored stories:", others),
        ("Left out (for one address: newsbeat why URL):", left_out),
    ):
        if counts:
            complain("\n".join([heading, *(f"{number:>9,}  {words}" for words, number in counts.items())]))
    if tally.new:
        complain(f"To see them: newsbeat search --site {shlex.quote(tally.new.most_common(1)[0][0])}")
