"""What the owner is told on the page that follows a change. An address holds only its id, so no link can invent one."""

import secrets
from dataclasses import dataclass
from threading import Lock

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from newsbeat.urls.redaction import redacted

_MOST_KEPT = 100


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    tone: str  # "good", "warn" or "bad"


class Notices:
    def __init__(self) -> None:
        self._lock, self._waiting = Lock(), dict[str, Notice]()

    def add(self, notice: Notice) -> str:
        with self._lock:
            self._waiting[notice_id := secrets.token_hex(4)] = notice
            if len(self._waiting) > _MOST_KEPT:
                del self._waiting[next(iter(self._waiting))]
        return notice_id

    def take(self, notice_id: str) -> Notice | None:
        """Once, since it may no longer be true when the page is loaded again."""
        with self._lock:
            return self._waiting.pop(notice_id, None)


def see_other(request: Request, address: str, text: str = "", tone: str = "good") -> Response:
    """The answer to a form, so that reloading the next page repeats nothing. `address` is one of our own."""
    if text:
        notices: Notices = request.app.state.notices
        path, mark, fragment = address.partition("#")
        address = (
            f"{path}{'&' if '?' in path else '?'}notice={notices.add(Notice(redacted(text), tone))}{mark}{fragment}"
        )
    return RedirectResponse(address, 303)
