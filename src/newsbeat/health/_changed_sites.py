"""For whatever keeps something about every site: which of them must be read again."""

from collections.abc import Iterator
from contextlib import contextmanager

from newsbeat.sites import Roster
from newsbeat.store import Store


class ChangedSites:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._roster, self._identity, self._head = Roster({}, {}), "", 0

    @contextmanager
    def since_last(self, roster: Roster, store: Store) -> Iterator[set[str] | None]:
        """Those whose file, record or articles have changed or gone. None stands for all.

        If the block raises, the same are given again.
        """
        identity, head = store.changes.identity(), store.site_changes.head()
        if identity != self._identity or head < self._head:  # as after a backup was put back
            yield None
        else:
            yield store.site_changes.after(self._head) | _edited(self._roster, roster)
        self._roster, self._identity, self._head = roster, identity, head


def _edited(old: Roster, new: Roster) -> set[str]:
    if old is new:
        return set()
    others = {name for name, site in new.sites.items() if old.sites.get(name) is not site}
    return others | (old.sites.keys() - new.sites.keys()) | old.broken.keys() | new.broken.keys()
