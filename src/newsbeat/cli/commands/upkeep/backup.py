"""`backup`: copies the store, the settings and the site files into a new home folder."""

import shlex
from argparse import Namespace
from pathlib import Path

from newsbeat.archive import back_up
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import FAILED, advise, complain, counted, end_tidily_on_sigterm, in_megabytes, say
from newsbeat.errors import UsageError


def run(arguments: Namespace) -> int:
    home, path = home_for_reading(arguments), Path(arguments.path)
    end_tidily_on_sigterm()
    with store_of(home) as store:
        if not store.exists:
            raise UsageError(f"Nothing has been collected in {home.path} yet, so there is nothing to back up.")
        made, notes = back_up(home, store, path := path.absolute())
    size = in_megabytes(sum(each.stat().st_size for each in path.rglob("*") if each.is_file()))
    say(f"Backed up and checked {counted(made.articles, 'article')} and {counted(made.pages, 'page')}: {size}.")
    for note in notes:
        complain(note)
    if not made.of_one_moment:
        say("It holds all that was stored when it began, and may hold some of what came since.")
    advise(f"It is a home folder of its own: newsbeat --home {shlex.quote(str(path))} status")
    if made.damaged:
        complain(f"The store has a damaged page for {counted(made.damaged, 'article')}. Their records are all there.")
    return FAILED if made.damaged else 0
