"""One `replace` for dataclasses and msgspec Structs.

Public records are dataclasses. Those that every round loads are Structs, which are many times faster to define, make,
copy and compare. mypy takes a Struct for a dataclass, so it would not notice the wrong library's `replace` on one.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

if TYPE_CHECKING:
    from dataclasses import replace  # noqa: TID251 (mypy checks the fields only under this name)
else:

    def replace(record, /, **changes):
        if isinstance(record, Struct):
            return structs.replace(record, **changes)
        return dataclasses.replace(record, **changes)  # noqa: TID251


__all__ = ["replace"]
