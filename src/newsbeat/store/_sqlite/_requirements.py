"""What the store needs of the SQLite library that Python was built with."""

import sqlite3
from contextlib import closing

from newsbeat.errors import StoreError

_OLDEST = (3, 35)  # RETURNING and DROP COLUMN
_FEATURES = {"JSON": "SELECT * FROM json_each('[]')", "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)"}
_ADVICE = "Use a Python with a recent, complete SQLite, such as one from python.org, uv or conda-forge."


def require_sqlite() -> None:
    """Called before a file is opened: to an old library, a sound store looks damaged."""
    version = sqlite3.sqlite_version
    if sqlite3.sqlite_version_info < _OLDEST:
        oldest = ".".join(map(str, _OLDEST))
        raise StoreError(f"The store needs SQLite {oldest} or later, and this Python has SQLite {version}. {_ADVICE}")
    with closing(sqlite3.connect(":memory:")) as connection:
        for feature, statement in _FEATURES.items():
            try:
                connection.execute(statement)
            except sqlite3.OperationalError:
                raise StoreError(
                    f"The store needs {feature}, and this Python's SQLite {version} was built without it. {_ADVICE}"
                ) from None
