"""`salvage`: saves what can be read of a damaged SQLite store into a new one."""

from argparse import Namespace
from pathlib import Path

from newsbeat.cli.opening import home_for_reading
from newsbeat.cli.terminal import complain, counted, say_table
from newsbeat.errors import UsageError
from newsbeat.store import DAMAGE_LOG, salvage


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    if not isinstance(source := home.store_address, Path):
        raise UsageError("This is for an SQLite file. To save a MongoDB store: newsbeat copy --to ADDRESS")
    if not source.is_file():
        raise UsageError(f"There is no store at {source}.")
    target = Path(arguments.to).absolute() if arguments.to else source.with_name("salvaged.db")
    DAMAGE_LOG.disabled = True
    saved = salvage(source, target)
    say_table([("", "saved"), *saved.rows.items()])
    if saved.reopened:
        complain(f"{counted(saved.reopened, 'lost story', 'lost stories')} will be fetched again in the next rounds.")
    shown = target.name if target.parent == home.path else target
    complain(f"{source} is as it was. To use what was saved, stop newsbeat and put this at the top of")
    complain(f'{home.settings_file}:\n  store = "sqlite:///{shown}"')
    return 0
