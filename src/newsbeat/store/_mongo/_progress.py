from newsbeat.store._mongo._database import Database


class Progress:
    """How far along the sequence of changes something has come. It moves only once the work is written."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._which = database, {"_id": name}

    def reached(self) -> int:
        with self._database:
            return int((self._database["progress"].find_one(self._which) or {}).get("reached", 0))

    def move_to(self, change: int) -> None:
        with self._database:
            self._database["progress"].update_one(self._which, {"$max": {"reached": change}}, upsert=True)
