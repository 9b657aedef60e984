"""Keeps the search index close behind the articles, so that a search finds little left to do."""

from newsbeat._clock import Clock
from newsbeat.store import Store

_EVERY = 30.0  # seconds
_PAUSE = 0.1  # between batches, for the rounds


async def keep_indexed(store: Store, clock: Clock) -> None:
    """Until it is cancelled. A store that fails is tried again later; the rounds tell of it."""
    while True:
        await clock.sleep(_EVERY)
        while _index_some(store):
            await clock.sleep(_PAUSE)


def _index_some(store: Store) -> bool:
    done: list[int] = []
    store.search.catch_up(1, done.append)
    return bool(done)
