"""Tells the scheduler's log what has changed among the workers."""

from collections.abc import Callable, Sequence

from newsbeat.service.cluster._crew import Member

_PATIENCE = 3.0  # seconds without a worker; they may all be starting


class WorkerChanges:
    def __init__(self, tell: Callable[[str], None], now: float) -> None:
        self._tell = tell
        self._present: dict[str, str] = {}  # names, by id
        self._last_ready, self._told_of_none = now, False

    def note(self, members: Sequence[Member], now: float) -> list[str]:
        """Gives the ids of those that have gone."""
        before, self._present = self._present, {each.record.id: each.record.name for each in members if each.alive}
        listed, gone = {each.record.id for each in members}, [key for key in before if key not in self._present]
        for key in gone:
            self._tell(
                f"Worker {before[key]} {'is lost' if key in listed else 'has stopped'}. Its rounds go to others."
            )
        for key, name in self._present.items():
            if key not in before:
                self._tell(f"Worker {name} has joined.")
        if any(each.is_ready for each in members):
            self._last_ready, self._told_of_none = now, False
        elif not self._told_of_none and now - self._last_ready > _PATIENCE:
            self._told_of_none = True
            self._tell(why_idle(members))
        return gone


def why_idle(members: Sequence[Member]) -> str:
    if any(each.alive for each in members):
        return "There is no worker that reaches the broker, so nothing is collected. Their logs say why."
    return "There is no worker, so nothing is collected. Start one: newsbeat worker"
