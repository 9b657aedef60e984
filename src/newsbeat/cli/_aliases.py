"""Shows a site that is named after its key under an alias, and takes the alias wherever a command takes a site."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from newsbeat.sites import Home, Masks

# The others mask their records themselves, or print the paths of files, which are of no use with an alias.
_REPORTING = ("collect", "run", "serve", "worker", "status", "list", "alerts", "rules", "reextract", "prune")


class _AliasingStream:
    def __init__(self, stream: TextIO, aliases: Mapping[str, str]) -> None:
        self._stream = stream
        self._aliases = sorted(aliases.items(), reverse=True)  # a name comes before one that begins it

    def write(self, text: str) -> int:
        shown = text
        for name, alias in self._aliases:
            shown = shown.replace(f"{name}  ", f"{alias:{len(name)}}  ").replace(name, alias)  # columns stay aligned
        self._stream.write(shown)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def with_aliases(arguments: Namespace) -> Iterator[None]:
    masks = Masks(Home.locate(arguments.home))
    for key in ("site", "sites"):
        if given := getattr(arguments, key, None):
            setattr(arguments, key, masks.name_of(given) if isinstance(given, str) else [*map(masks.name_of, given)])
    if arguments.command not in _REPORTING or not masks.aliases:
        yield
        return
    out, err = (cast(TextIO, _AliasingStream(each, masks.aliases)) for each in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield
