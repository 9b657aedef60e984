"""What goes through the broker. It is JSON, and holds names and marks: never rules, code or secrets."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from newsbeat.records import EXTRACTED, Article
from newsbeat.reextract.rereading import Reread, Share
from newsbeat.schedule.due_queue import Mark, Turn
from newsbeat.sites import Site

TURNS, SHARE = "newsbeat.turns", "newsbeat.share"
MALFORMED = (KeyError, TypeError, ValueError)  # what the readers below raise

_OF_AN_ARTICLE = ("url", *EXTRACTED, "sources", "rules")


@dataclass(frozen=True, slots=True)
class Order:
    """A turn without its rules."""

    site: str
    rechecks_only: bool
    mark: Mark

    @classmethod
    def read(cls, data: Any) -> Self:
        site, rechecks_only, ended, recheck = data
        return cls(str(site), bool(rechecks_only), (_moment(ended), _moment(recheck)))


@dataclass(frozen=True, slots=True)
class ShareOrder:
    receipt: str
    site: str
    rules: str  # their version, with what was learnt
    furniture: frozenset[int]
    share: Share

    @classmethod
    def read(cls, data: Any) -> Self:
        furniture, share = frozenset(map(int, data["furniture"])), [(str(key), int(n)) for key, n in data["share"]]
        return cls(str(data["receipt"]), str(data["site"]), str(data["rules"]), furniture, share)


def turns_task(receipt: str, turns: Iterable[Turn]) -> dict[str, Any]:
    orders = [
        [turn.site.name, turn.rechecks_only, *(each and each.isoformat() for each in turn.mark)] for turn in turns
    ]
    return {"receipt": receipt, "turns": orders}


def share_task(receipt: str, site: Site, share: Share) -> dict[str, Any]:
    furniture = sorted(site.rules.furniture)
    return {"receipt": receipt, "site": site.name, "rules": site.rules_version, "furniture": furniture, "share": share}


def as_answer(results: Iterable[Reread | None]) -> list[Any]:
    return [
        each and [{name: getattr(each.article, name) for name in _OF_AN_ARTICLE}, each.passages.hex()]
        for each in results
    ]


def read_answer(data: Any) -> list[Reread | None]:
    return [each and Reread(Article(**each[0]), bytes.fromhex(each[1])) for each in data]


def _moment(text: Any) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text)
