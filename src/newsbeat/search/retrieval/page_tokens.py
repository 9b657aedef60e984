"""Where a page of a search begins, as opaque text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from newsbeat.errors import UsageError
from newsbeat.text.tokens import decode_token, encode_token

# Every article that arrives changes the statistics of BM25, and so the order of the others. A score therefore marks no
# place, and a token lists what has been shown. It must fit into an address, so later pages go by time, which stays.
MOST_RANKED = 1000
NO_BOUND = 2**64 - 1

_LONGEST = 8 * MOST_RANKED  # characters
_WRONG = "This page token is damaged or belongs to another search. Begin again at the first page."


@dataclass(frozen=True, slots=True)
class Position:
    last_arrival: int = NO_BOUND  # what arrived after the first page is left to another search
    highest: int = NO_BOUND  # the recency from which the pages by time go on
    shown: frozenset[int] = frozenset()  # the numbers of those that were shown by their score


@dataclass(frozen=True, slots=True)
class Place:
    """Of a numbered page."""

    number: int
    last_arrival: int
    highest: int = NO_BOUND
    ranking: tuple[int, ...] = ()  # the numbers of those that any page has shown by their score, in that order
    is_back: bool = False  # `highest` is that of the page after it


def token_of(position: Position, search: str) -> str:
    """`search` is any text that tells this search from others."""
    steps = (after - before for before, after in pairwise([0, *sorted(position.shown)]))
    bounds = ((bound + 1) & NO_BOUND for bound in (position.last_arrival, position.highest))
    return encode_token(search, bytes(_varints([*bounds, *steps])))


def position_in(token: str, search: str) -> Position:
    try:
        last_arrival, highest, *steps = _numbers(decode_token(search, token.strip()[:_LONGEST]))
    except ValueError:
        raise UsageError(_WRONG) from None
    return Position((last_arrival - 1) & NO_BOUND, (highest - 1) & NO_BOUND, frozenset(accumulate(steps)))


def token_of_place(place: Place, search: str) -> str:
    numbers = [place.number, place.is_back, place.last_arrival, (place.highest + 1) & NO_BOUND, *place.ranking]
    return encode_token(search, bytes(_varints(numbers)))


def place_in(token: str, search: str) -> Place:
    try:
        number, is_back, last_arrival, highest, *ranking = _numbers(decode_token(search, token.strip()[:_LONGEST]))
    except ValueError:
        raise UsageError(_WRONG) from None
    return Place(number, last_arrival, (highest - 1) & NO_BOUND, tuple(ranking), bool(is_back))


def _varints(numbers: Iterable[int]) -> Iterator[int]:
    for number in numbers:
        rest = number
        while rest > 0x7F:
            yield rest & 0x7F | 0x80
            rest >>= 7
        yield rest


def _numbers(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield number
            number = shift = 0
