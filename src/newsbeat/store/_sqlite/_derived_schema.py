"""The part of format 2 that follows the articles: the sequence of changes, the figures and the search index.

Triggers keep it, so it is right however an article is written. Its lists of columns are those of that format.
"""

_WATCHED = (
    "title authors published modified topics summary body language image canonical_url paywalled "
    "url revision fetched story taken_down reservations"
).split()
_EMPTY = {"title": "", "authors": "[]", "published": "", "topics": "[]", "body": ""}
_FIGURES = ("stories", "paywalled", *_EMPTY)
_CHANGED = " OR ".join(f"old.{column} IS NOT new.{column}" for column in _WATCHED)
_ADDED = ", ".join(f"{column} = {column} + excluded.{column}" for column in _FIGURES)


def _counted(row: str, sign: int, source: str = "") -> tuple[str, str]:
    filled = (
        f"(NOT {row}.paywalled AND coalesce({row}.{name}, '') NOT IN ('', '{no}'))" for name, no in _EMPTY.items()
    )
    figures = ", ".join(f"{sign} * {each}" for each in ("1", f"{row}.paywalled", *filled))
    return (
        f"""INSERT INTO figures SELECT {row}.site, substr({row}.first_seen, 1, 10), {figures} {source} WHERE 1
            ON CONFLICT DO UPDATE SET {_ADDED}""",
        f"""INSERT INTO totals SELECT {row}.site, {sign} {source} WHERE 1
            ON CONFLICT DO UPDATE SET articles = articles + excluded.articles""",
    )


_ENTER = "; ".join(("INSERT INTO changes (article) VALUES (new.number)", *_counted("new", 1)))
_LEAVE = "; ".join(
    (
        "DELETE FROM changes WHERE article = old.number",
        # An index that keeps no text forgets an article only when it is given the same words again.
        """INSERT INTO outdated SELECT number, old.title, old.authors, old.topics, old.body, old.language, old.story
            FROM catalog WHERE number = old.number""",
        "DELETE FROM catalog WHERE number = old.number",
        *_counted("old", -1),
    )
)

DERIVED = (
    "CREATE TABLE changes (change INTEGER PRIMARY KEY AUTOINCREMENT, article INTEGER NOT NULL UNIQUE)",
    "INSERT INTO changes (article) SELECT number FROM articles ORDER BY number",
    f"""CREATE TABLE figures (site TEXT, day TEXT, {", ".join(f"{column} INTEGER NOT NULL" for column in _FIGURES)},
            PRIMARY KEY (site, day)) WITHOUT ROWID""",
    "CREATE TABLE totals (site TEXT PRIMARY KEY, articles INTEGER NOT NULL) WITHOUT ROWID",
    *_counted("stored", 1, "FROM articles AS stored"),
    "CREATE TABLE indexing (identity TEXT NOT NULL, analysis TEXT, reached INTEGER NOT NULL)",
    "INSERT INTO indexing VALUES (lower(hex(randomblob(8))), NULL, 0)",
    """CREATE TABLE catalog (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL, site TEXT NOT NULL, day TEXT NOT NULL,
            moment INTEGER NOT NULL)""",
    "CREATE INDEX catalog_by_time ON catalog (moment, id)",
    "CREATE INDEX catalog_by_site ON catalog (site, moment)",
    """CREATE VIRTUAL TABLE words USING fts5 (
            rest, title, lead, often, tags, content = '', columnsize = 0, tokenize = "ascii tokenchars '_'")""",
    "CREATE TABLE outdated (number INTEGER PRIMARY KEY, title, authors, topics, body, language, story)",
    f"CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN {_ENTER}; END",
    f"CREATE TRIGGER article_changed AFTER UPDATE ON articles WHEN {_CHANGED} BEGIN {_LEAVE}; {_ENTER}; END",
    f"CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN {_LEAVE}; END",
)
