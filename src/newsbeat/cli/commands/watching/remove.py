"""`watch remove`: takes the files of watches away, and drops what they had not sent."""

from argparse import Namespace

from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import WRONG_USAGE, complain, counted
from newsbeat.errors import SettingsError, StoreError, UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Home
from newsbeat.watches.delivery.actions import forget
from newsbeat.watches.editing import remove_watch


def run(arguments: Namespace) -> int:
    """A watch that is unknown or fails does not stop the others."""
    home, status = home_for_reading(arguments), 0
    for name in dict.fromkeys(arguments.names):
        try:
            complain(f"Removed {name}. Its file is now {' and '.join(map(str, remove_watch(home, name)))}")
            _drop_waiting(name, home)
        except (UsageError, SettingsError) as error:
            complain(str(error))
            status = WRONG_USAGE
    return status


def _drop_waiting(name: str, home: Home) -> None:
    try:
        with store_of(home) as store:
            waiting = forget(name, store, clock_of(home, store)) if store.exists else 0
    except StoreError as error:
        complain(f"{error}\nA collector will drop what the watch had not sent.")
    else:
        if waiting:
            complain(f"Dropped {counted(waiting, 'match', 'matches')} that it had not sent.")
