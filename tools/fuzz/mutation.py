"""Changes an input by its structure: whole tags, values and runs of them."""

import random
import re
from collections.abc import Callable

from samples import PIECES, VALUES

_PART = re.compile(rb'(<[^<>]*>|"[^"<>]*"|\n)')
_VALUE = re.compile(rb'(?<==")[^"]*|(?<=>)[^<]+|(?<=: ")[^"]*|(?<=": )(?:"[^"]*"|\[[^][]*\]|\{[^{}]*\})')


def mutated(data: bytes, target: str, seed: int, by_bytes: Callable[[bytes, int], bytes]) -> bytes:
    chance = random.Random(seed)
    parts = [part for part in _PART.split(data) if part] or [b""]
    start = chance.randrange(len(parts))
    end = start + chance.randint(1, 4)
    match chance.randrange(8):
        case 0:
            del parts[start:end]
        case 1:
            parts[start:end] *= chance.choice((2, 3, 30, 300))
        case 2:
            parts.insert(chance.randrange(len(parts)), b"".join(parts[start:end]))
        case 3 | 4:
            parts.insert(start, chance.choice(PIECES[target]).encode())
        case 5 | 6 if values := list(_VALUE.finditer(data)):
            value = chance.choice(values)
            return data[: value.start()] + chance.choice(VALUES).encode() + data[value.end() :]
        case _:
            return by_bytes(data, len(data) + 50)
    return b"".join(parts)
