"""Copies one store into another, of either kind.

It keeps no place of its own. Each lot is compared with the target, what is missing or older there is written, and that
is read back. So a copy that was cut short, and one that is repeated, are the same thing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Generic

from newsbeat.errors import UsageError
from newsbeat.store._cargo import CARGOES, T, TableCopier
from newsbeat.store._interface import Store
from newsbeat.store._transfer import Receipt

_MOST_NAMED = 5
_NO_RECEIPT = Receipt(0, b"none")


@dataclass(slots=True)
class Tally:
    table: str
    total: int  # in the source, as this table was begun
    seen: int = 0
    new: int = 0
    updated: int = 0
    same: int = 0
    kept: int = 0  # changed in the target since, and left as they are
    wrong: int = 0  # written, and read back otherwise
    damaged: int = 0  # in the source, and copied as far as they could be read
    examples: list[str] = field(default_factory=list)  # ids of the last two kinds


def copy_store(source: Store, target: Store, cargoes: Sequence[TableCopier[Any]] = CARGOES) -> Iterator[Tally]:
    """Gives a table's tally before its first lot and after each."""
    ends = sorted(store.transfer.identity() for store in (source, target))
    if ends[0] == ends[1]:
        raise UsageError("That is the store in use, and a store cannot be copied onto itself. Name another.")
    pair = blake2b(" ".join(ends).encode(), digest_size=4).hexdigest()
    for table in cargoes:
        yield (tally := Tally(table.table, source.transfer.count(table.table)))
        copier = _Copier(table, source, target, pair, tally)
        for ids in source.transfer.ids(table.table, table.lot):
            copier.copy(ids)
            yield tally


def is_later(table: TableCopier[T], ours: T, theirs: T, agreed: bytes) -> bool:
    """Whether the source's record replaces the target's. `agreed` is the digest in their latest receipt."""
    if table.age(ours) != table.age(theirs):
        return table.age(ours) > table.age(theirs)
    if agreed in (b"", table.digest(theirs)) or table.holds(ours, theirs):
        return True
    return agreed != table.digest(ours) and table.hunch(ours) > table.hunch(theirs)


class _Copier(Generic[T]):
    def __init__(self, table: TableCopier[T], source: Store, target: Store, pair: str, tally: Tally) -> None:
        self._cargo, self._source, self._target, self._tally = table, source, target, tally
        self._prefix = f"{pair}/{table.table}/"

    def copy(self, ids: list[str]) -> None:
        table, tally = self._cargo, self._tally
        ours, theirs = table.read(self._source, ids), table.read(self._target, ids)
        receipts = self._receipts(ids)
        same = {key for key in ours.keys() & theirs.keys() if table.holds(theirs[key], ours[key])}
        open_keys = [key for key in ids if key in ours and key not in same]
        sent = [k for k in open_keys if k not in theirs or is_later(table, ours[k], theirs[k], receipts[k].digest)]
        self._sign(receipts, {key: b"" for key in sent if key in theirs})
        table.write(self._target, [(ours[key], theirs.get(key)) for key in sent])
        arrived = self._verified(sent, ours)
        self._sign(receipts, {key: table.digest(ours[key]) for key in (*same, *arrived)})
        damaged = [key for key, record in ours.items() if table.is_damaged(record)]
        tally.examples = [*tally.examples, *damaged][:_MOST_NAMED]
        tally.seen += len(ids)
        tally.same += len(same)
        tally.kept += len(open_keys) - len(sent)
        tally.new += sum(key not in theirs for key in arrived)
        tally.updated += sum(key in theirs for key in arrived)
        tally.damaged += len(damaged)

    def _verified(self, sent: list[str], ours: dict[str, T]) -> list[str]:
        table, tally, arrived = self._cargo, self._tally, []
        found = table.read(self._target, sent) if sent else {}
        for key in sent:
            if key in found and table.holds(found[key], ours[key]):
                arrived.append(key)
            elif key not in found and table.may_expire:
                tally.kept += 1
            else:
                tally.wrong += 1
                tally.examples = [key, *tally.examples][:_MOST_NAMED]
        return arrived

    def _receipts(self, ids: list[str]) -> dict[str, Receipt]:
        """The last copy between the two may have gone either way."""
        keys = [self._prefix + key for key in ids]
        here, there = self._source.transfer.receipts(keys), self._target.transfer.receipts(keys)
        latest = {}
        for key, long in zip(ids, keys, strict=True):
            ours, theirs = here.get(long, _NO_RECEIPT), there.get(long, _NO_RECEIPT)
            # A record that was half overwritten in the source says nothing of the target's.
            latest[key] = theirs if theirs.turn >= ours.turn else Receipt(ours.turn, ours.digest or _NO_RECEIPT.digest)
        return latest

    def _sign(self, receipts: dict[str, Receipt], digests: dict[str, bytes]) -> None:
        fresh = {
            key: Receipt(receipts[key].turn + 1, new) for key, new in digests.items() if new != receipts[key].digest
        }
        receipts |= fresh
        self._target.transfer.put_receipts({self._prefix + key: each for key, each in fresh.items()})
