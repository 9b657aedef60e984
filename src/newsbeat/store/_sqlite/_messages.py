from collections.abc import Sequence

from newsbeat.store._codec import from_json, to_json
from newsbeat.store._health_records import Message
from newsbeat.store._interface import MESSAGES_KEPT
from newsbeat.store._sqlite._database import Database, as_text
from newsbeat.store._sqlite._sifting import TolerantReader

_NEWEST_FIRST = "ORDER BY at DESC, number DESC"
_ADD = "INSERT OR IGNORE INTO messages (id, site, at, waiting, record) VALUES (?, ?, ?, ?, ?)"
_TRIM = f"""DELETE FROM messages WHERE number IN (
    SELECT number FROM messages WHERE site = ? {_NEWEST_FIRST} LIMIT -1 OFFSET {MESSAGES_KEPT})"""


class SqliteMessages:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.rows = TolerantReader(
            database, "messages", "id, record", "message", lambda row: from_json(Message, row[1])
        )

    def add(self, message: Message) -> None:
        with self._database.transaction():
            self._database.run(_ADD, (message.id, message.site, as_text(message.at), message.waiting, to_json(message)))
            self._database.run(_TRIM, [message.site])

    def update(self, messages: Sequence[Message]) -> None:
        if messages:
            rows = ((each.waiting, to_json(each), each.id) for each in messages)
            self._database.run_for_each("UPDATE messages SET waiting = ?, record = ? WHERE id = ?", rows)

    def waiting(self) -> list[Message]:
        return self.rows.records("WHERE waiting ORDER BY at, number", [])

    def recent(self, site: str | None, limit: int) -> list[Message]:
        condition, values = ("", []) if site is None else ("WHERE site = ?", [site])
        return self.rows.records(f"{condition} {_NEWEST_FIRST} LIMIT ?", [*values, limit])
