"""How a shell starts this newsbeat on its home. Messages say just "newsbeat", and are completed when they are shown."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

COMMANDS = """accept add alerts backup collect copy coverage crawl doctor export extract history import list open pause
    prune reextract remove rename resume rules run salvage search serve show status watch why worker""".split()

_NAME = "newsbeat"
_MENTION = re.compile(rf"(?<![^\s(`])(?<!-m ){_NAME}(?= ({'|'.join(COMMANDS)}|--home)(?![\w-]))")
_WITHOUT_HOME = ("crawl", "--home")  # the one has none, and the other names its own


class Invocation(NamedTuple):
    program: tuple[str, ...] = (_NAME,)
    home: Path | None = None  # None: the shell's own is the right one

    @classmethod
    def from_any_shell(cls, home: Path) -> Self:
        """One that has neither this one's PATH, nor its folder, nor its $NEWSBEAT_HOME."""
        return cls(_program(), home.absolute())

    @classmethod
    def from_this_shell(cls, home: Path | None) -> Self:
        """`home` is the one that --home named."""
        found, program = shutil.which(_NAME), _program()
        is_on_path = found and os.path.realpath(found) == os.path.realpath(program[0])
        return cls((_NAME,) if is_on_path else program, home and home.absolute())

    def command(self, *words: str) -> str:
        return self.completed(f"{_NAME} {shell_words(words)}", 1)

    def completed(self, message: str, most: int = 0) -> str:
        """With each command in it as it must be typed."""

        def start(mention: re.Match[str]) -> str:
            home = ["--home", str(self.home)] if self.home and mention[1] not in _WITHOUT_HOME else []
            return shell_words([*self.program, *home])

        return _MENTION.sub(start, message, most)


def shell_words(words: Iterable[str]) -> str:
    if sys.platform == "win32":
        return " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in words)
    return shlex.join(words)


@cache
def _program() -> tuple[str, ...]:
    """The script that started this process, else that of this interpreter's environment, else the interpreter."""
    started, python = Path(sys.argv[0]).absolute(), Path(sys.executable)
    for folder in [started.parent] * (started.stem == _NAME) + [python.parent]:
        if (script := folder / (_NAME + ".exe" * (sys.platform == "win32"))).is_file():
            return (str(script),)
    return str(python), "-m", _NAME
