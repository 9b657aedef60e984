"""The command line. Only the command that was asked for is imported, so that `--help` answers at once."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from types import ModuleType

from newsbeat.cli._arguments import parse_arguments
from newsbeat.cli._terminal import FAILED, INTERRUPTED, WRONG_USAGE, complain, prepare_streams
from newsbeat.errors import NewerStoreError, NewsbeatError, SettingsError, UsageError

__all__ = ["main"]

_SERVICES = ("run", "serve", "worker")  # being stopped is their good end


def main(argv: Sequence[str] | None = None) -> int:
    try:
        prepare_streams()
        arguments = parse_arguments(argv)
        return _carried_out(arguments)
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


def _carried_out(arguments: Namespace) -> int:
    command = _loaded(arguments.command)
    from newsbeat.cli._damage import DamageReport

    with DamageReport() as damage, _aliasing(arguments):
        status: int = command.run(arguments)
        sys.stdout.flush()
    return status or (FAILED if damage.seen and arguments.command not in _SERVICES else 0)


def _aliasing(arguments: Namespace) -> AbstractContextManager[None]:
    if arguments.command == "crawl":  # it has no home
        return nullcontext()
    from newsbeat.cli._aliases import with_aliases

    return with_aliases(arguments)


def _loaded(command: str) -> ModuleType:
    """Imports leave no garbage worth looking for. And aiohttp would load every certificate twice, for nothing."""
    certificates = os.environ.get("SSL_CERT_FILE")
    os.environ["SSL_CERT_FILE"] = os.devnull
    gc.disable()
    try:
        return import_module(f"newsbeat.cli._{command}")
    finally:
        gc.freeze()
        gc.enable()
        del os.environ["SSL_CERT_FILE"]
        os.environ.update({"SSL_CERT_FILE": certificates} if certificates is not None else {})
