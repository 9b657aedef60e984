from collections.abc import Sequence
from typing import Any

from newsbeat.store._codec import from_json, to_json
from newsbeat.store._health_records import Message
from newsbeat.store._interface import MESSAGES_KEPT
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._times import as_number

_NEWEST_FIRST = [("at", -1), ("number", -1)]


class MongoMessages:
    def __init__(self, database: Database) -> None:
        self._database, self._messages = database, Documents(database, "messages")

    def add(self, message: Message) -> None:
        place = {"site": message.site, "at": as_number(message.at), "number": self._database.next_number("messages")}
        self._messages.insert({"_id": message.id, **place, **_content(message)})
        oldest = self._messages.find({"site": message.site}, ["site"], sort=_NEWEST_FIRST, skip=MESSAGES_KEPT)
        self._messages.delete([each["_id"] for each in oldest])

    def update(self, messages: Sequence[Message]) -> None:
        self._messages.change([({"_id": each.id}, _content(each), {}) for each in messages])

    def waiting(self) -> list[Message]:
        return self._read({"waiting": True}, sort=["at", "number"], hint="waiting")

    def recent(self, site: str | None, limit: int) -> list[Message]:
        return self._read({} if site is None else {"site": site}, sort=_NEWEST_FIRST, limit=limit) if limit else []

    def _read(self, condition: Document, **options: Any) -> list[Message]:
        found = self._messages.find(condition, **options)
        return self._messages.read("message", lambda each: from_json(Message, each["record"]), found)


def _content(message: Message) -> Document:
    return {"waiting": message.waiting, "record": to_json(message)}
