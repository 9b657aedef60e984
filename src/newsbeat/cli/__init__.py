"""The command line. Only the command that was asked for is imported, so that `--help` answers at once."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from newsbeat._invocation import Invocation
from newsbeat.cli.arguments import parse_arguments
from newsbeat.cli.terminal import FAILED, INTERRUPTED, WRONG_USAGE, complain, complete_commands_with, prepare_streams
from newsbeat.errors import NewerStoreError, NewsbeatError, SettingsError, UsageError

__all__ = ["main"]

_COMMANDS = {  # by their folder under commands/
    "sites": ("add", "list", "pause", "resume", "remove", "rename", "rules", "accept"),
    "collecting": ("collect", "run", "worker", "serve", "open", "reextract", "crawl", "extract", "import"),
    "reading": ("search", "coverage", "show", "history", "export", "status", "alerts", "why"),
    "upkeep": ("backup", "copy", "prune", "salvage", "doctor"),
}
_SHARED_MODULES = dict.fromkeys(("pause", "resume", "remove"), "pause_resume_remove") | {"import": "import_stories"}
_SERVICES = ("run", "serve", "worker")  # being stopped is their normal end


def main(argv: Sequence[str] | None = None) -> int:
    try:
        prepare_streams()
        complete_commands_with(Invocation.from_this_shell(None))
        arguments = parse_arguments(argv)
        return _run_command(arguments)
    except NewsbeatError as error:
        complain(str(error))
        return WRONG_USAGE if isinstance(error, UsageError | SettingsError | NewerStoreError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has had enough
            return 0
        complain(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.")
        return FAILED


def _run_command(arguments: Namespace) -> int:
    command = _import_command(_module_of(arguments))
    if arguments.command == "crawl":  # it has no home folder
        return _run_and_flush(command, arguments)
    from newsbeat.cli.opening import DamageReport, WarningsShown
    from newsbeat.cli.site_names import with_aliases
    from newsbeat.sites import Home

    home = Home.locate(arguments.home).path
    if arguments.command in _SERVICES:  # it keeps its shell busy, so a command from its log goes into another
        complete_commands_with(Invocation.from_any_shell(home))
    elif arguments.home:
        complete_commands_with(Invocation.from_this_shell(home))
    with WarningsShown(), DamageReport() as damage, with_aliases(arguments):
        status = _run_and_flush(command, arguments)
    return status or (FAILED if damage.seen and arguments.command not in _SERVICES else 0)


def _run_and_flush(command: ModuleType, arguments: Namespace) -> int:
    status: int = command.run(arguments)
    sys.stdout.flush()
    return status


def _module_of(arguments: Namespace) -> str:
    if (name := arguments.command) == "watch":
        return f"watching.{arguments.action}"
    folder = next(folder for folder, names in _COMMANDS.items() if name in names)
    return f"{folder}.{_SHARED_MODULES.get(name, name)}"


def _import_command(module: str) -> ModuleType:
    gc.disable()  # imports leave no garbage worth looking for
    try:
        return import_module(f"newsbeat.cli.commands.{module}")
    finally:
        gc.freeze()
        gc.enable()
