"""A site's script as it is loaded: checked, but not run."""

import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from newsbeat.errors import SettingsError


@dataclass(frozen=True, slots=True)
class Script:
    path: Path
    source: str = field(repr=False)

    def line_that_sets(self, name: str) -> int | None:
        """The line that seems to change an article's field: the last that assigns it, else the last that names it."""
        for pattern in (rf"\.{name}\s*\+?=(?!=)", rf"[.'\"]{name}\b", r"\bdef extract\b"):
            if found := list(re.finditer(pattern, self.source)):
                return self.source.count("\n", 0, found[-1].start()) + 1
        return None


def checked_script(path: Path, source: str) -> Script | None:
    """None for a blank file. Raises SettingsError with the line that does not compile."""
    if not source.strip():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or source.count("\n", 0, max(source.find("\0"), 0)) + 1
        what = getattr(error, "msg", str(error)) or "it is nested too deeply"
        raise SettingsError(f"{path}: line {line} is not valid Python: {what.removesuffix('.')}.") from None
    return Script(path, source)
