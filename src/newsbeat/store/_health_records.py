"""What is wrong with a site."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Symptom(StrEnum):
    MISSING = "missing"  # a field that used to be filled
    CONSTANT = "constant"  # a field has one value on every story
    SHORT = "short"  # the bodies
    MISREAD = "misread"  # known stories, fetched again, give other values
    NO_STORIES = "no_stories"  # its story links lead to pages that are not taken for stories


@dataclass(frozen=True, slots=True, kw_only=True)
class Trouble:
    symptom: Symptom
    field: str | None = None
    since: datetime  # where stories show it, when the first of them was fetched
    text: str  # what was seen, in a sentence without the site's name
    samples: tuple[tuple[str, str], ...] = ()  # the id and address of a few stories that show it
    unrepaired: str | None = None  # why the last try changed nothing


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    troubles: tuple[Trouble, ...] = ()
