"""Lists that are being added. They stay on the server, since their addresses may hold passwords and keys."""

import secrets
from dataclasses import dataclass, field
from threading import Lock

from fastapi import HTTPException, Request

from newsbeat.store import RoundSummary
from newsbeat.web._tasks import Task
from newsbeat.web.actions._adding import Addition
from newsbeat.web.actions._site_lists import SiteList
from newsbeat.web.actions._site_previews import Preview

_MOST_KEPT = 20


@dataclass(slots=True)
class Draft:
    listed: SiteList
    tags: str  # as they were typed
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    previews: dict[int, tuple[Preview, Task]] = field(default_factory=dict)  # by place in the list
    addition: Addition | None = None
    first_rounds: dict[str, RoundSummary] = field(default_factory=dict)  # those that have ended
    lock: Lock = field(default_factory=Lock)  # a button may be pressed twice

    @property
    def path(self) -> str:
        return f"/add/{self.id}"


class Drafts:
    def __init__(self) -> None:
        self._lock, self._kept = Lock(), dict[str, Draft]()

    def keep(self, draft: Draft) -> None:
        with self._lock:
            self._kept[draft.id] = draft
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]

    def get(self, draft_id: str) -> Draft:
        if draft := self._kept.get(draft_id):
            return draft
        raise HTTPException(
            404, "That list is no longer kept, as after a restart. Sites that were added from it are on the overview."
        )


def drafts_of(request: Request) -> Drafts:
    drafts: Drafts = request.app.state.drafts
    return drafts
