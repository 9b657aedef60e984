"""`watch send`: sends now what a watch has gathered."""

import asyncio
import os
import shlex
from argparse import Namespace

from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.terminal import FAILED, complain, counted
from newsbeat.errors import UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.watches.delivery.actions import Report, send_waiting
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.files import load_watches
from newsbeat.watches.watch import Watch


def run(arguments: Namespace) -> int:
    home, name = home_for_writing(arguments), arguments.name
    require_destination(watch := load_watches(home, os.environ, only=name).get(name))
    with store_of(home) as store:
        report = asyncio.run(send_waiting(watch, home, store, clock_of(home, store))) if store.exists else Report(0, [])
    if report.sent:
        complain(f"Sent {counted(report.sent, 'match', 'matches')}.")
    elif not report.problems:
        trial = f"newsbeat watch test {shlex.quote(name)} --send"
        complain(f"No new match waits, so nothing was sent. To try its channels: {trial}")
    for problem in report.problems:
        complain(problem)
    if report.problems:
        complain("Nothing is lost: `collect` and `run` try again, and so does this command.")
    return FAILED if report.problems else 0


def require_destination(watch: Watch) -> None:
    if not destinations(watch):
        raise UsageError(f'{watch.name} is only a feed. To have it send, put "notify" or "webhook" into {watch.file}')
