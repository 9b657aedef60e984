"""Regular expressions that are slow to compile, and that most sites never need."""

import re
from typing import Any, AnyStr, cast


class LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def compiled(self) -> re.Pattern[Any]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> object:
        setattr(self, name, method := getattr(self.compiled(), name))
        return method


def compile_lazily(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, but the work waits until one of the pattern's methods is looked up."""
    return cast("re.Pattern[AnyStr]", LazyPattern(pattern, flags))
