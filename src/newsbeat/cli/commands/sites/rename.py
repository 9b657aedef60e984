"""`rename`: gives a site another name, and keeps its articles and state."""

import asyncio
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial

from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.site_names import SiteFinder
from newsbeat.cli.terminal import INTERRUPTED, complain, counted, end_tidily_on_sigterm
from newsbeat.errors import StoreError, UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.renaming import rename_site

_GO_ON = "Nothing is lost. Repeat the command to finish."


def run(arguments: Namespace) -> int:
    home, old, new = home_for_writing(arguments), arguments.old, arguments.new
    end_tidily_on_sigterm()
    with suppress(UsageError):
        old = SiteFinder(home).name_of(old) if "://" in old else old
    waiting = partial(complain, "Waiting for a collector that is at work on the site.")
    with store_of(home) as store:
        try:
            renaming = rename_site(
                home, store, old, new, clock_of(home, store), join=arguments.join, on_wait=waiting, on_progress=_show
            )
            renamed = asyncio.run(renaming)
        except StoreError as error:
            raise StoreError(f"{error}\n{_GO_ON}") from None
        except KeyboardInterrupt:
            complain(f"Stopped. {_GO_ON}")
            return INTERRUPTED
        finally:
            print("\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)
    what = f"It is named {new} already" if renamed.was_done else f"Renamed to {new}"
    where = f"Its rules are in {renamed.file}" if renamed.file else "It has no file, so it is not collected."
    complain(f"{what}, with {counted(renamed.articles, 'article')}. {where}")
    if renamed.merged:
        complain(f"Merged {counted(renamed.merged, 'article')} that both names had.")
    for note in renamed.notes:
        complain(note)
    if home.has_broker and not renamed.was_done:
        complain("Rename its files on the workers too.")
    return 0


def _show(done: int) -> None:
    if done and sys.stderr.isatty():
        print(f"{counted(done, 'article')}\x1b[K", end="\r", file=sys.stderr, flush=True)
