"""What goes through the broker. It is JSON, and holds names and marks: never rules, code or secrets."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from newsbeat.records import EXTRACTED, Article
from newsbeat.reextract.rereading import Batch, Reread
from newsbeat.schedule.due_queue import Job, SiteMark
from newsbeat.sites import Site

JOBS_TASK, BATCH_TASK = "newsbeat.turns", "newsbeat.share"
MALFORMED = (KeyError, TypeError, ValueError)  # what the readers below raise

_OF_AN_ARTICLE = ("url", *EXTRACTED, "sources", "rules", "extractor")


@dataclass(frozen=True, slots=True)
class Order:
    """A job without its rules."""

    site: str
    rechecks_only: bool
    mark: SiteMark

    @classmethod
    def read(cls, data: Any) -> Self:
        site, rechecks_only, ended, recheck = data
        return cls(str(site), bool(rechecks_only), (_moment(ended), _moment(recheck)))


@dataclass(frozen=True, slots=True)
class BatchOrder:
    receipt: str
    site: str
    rules: str  # their version, with what was learnt
    furniture: frozenset[int]
    batch: Batch

    @classmethod
    def read(cls, data: Any) -> Self:
        furniture, batch = frozenset(map(int, data["furniture"])), [(str(key), int(n)) for key, n in data["share"]]
        return cls(str(data["receipt"]), str(data["site"]), str(data["rules"]), furniture, batch)


def jobs_task(receipt: str, jobs: Iterable[Job]) -> dict[str, Any]:
    orders = [[job.site.name, job.rechecks_only, *(each and each.isoformat() for each in job.mark)] for job in jobs]
    return {"receipt": receipt, "turns": orders}


def batch_task(receipt: str, site: Site, batch: Batch) -> dict[str, Any]:
    furniture = sorted(site.rules.furniture)
    return {"receipt": receipt, "site": site.name, "rules": site.rules_version, "furniture": furniture, "share": batch}


def as_answer(results: Iterable[Reread | None]) -> list[Any]:
    return [
        each and [{name: getattr(each.article, name) for name in _OF_AN_ARTICLE}, each.passages.hex()]
        for each in results
    ]


def read_answer(data: Any) -> list[Reread | None]:
    return [each and Reread(Article(**each[0]), bytes.fromhex(each[1])) for each in data]


def _moment(text: Any) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text)
