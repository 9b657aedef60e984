"""The fields of an export, and articles as JSON Lines, as Parquet and as a pandas frame."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, BinaryIO

from newsbeat._imports import install_command
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.text.sanitize import as_json

if TYPE_CHECKING:
    import pandas

FIELDS = tuple(each.name for each in fields(Article))
_AS_GIVEN = ("published", "modified")
TIMES = (*_AS_GIVEN, *(each.name for each in fields(Article) if each.type == datetime | None))
DAYS = tuple(f"{name}_day" for name in _AS_GIVEN)
LISTS = tuple(each.name for each in fields(Article) if each.type == list[str])
_GROUP_ROWS = 10_000
_GROUP_CHARACTERS = 8_000_000
_DTYPES = {
    **dict.fromkeys(TIMES, "datetime64[us, UTC]"),
    **dict.fromkeys(DAYS, "datetime64[s]"),
    **dict.fromkeys((*LISTS, "sources"), "object"),
    "revision": "int64",
    "paywalled": "bool",
}


def chosen_fields(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """In the order given, each once. Text has commas or spaces between the names."""
    if given is None:
        return FIELDS
    names = tuple(dict.fromkeys(given.lower().replace(",", " ").split() if isinstance(given, str) else given))
    if (wrong := next((name for name in names if name not in FIELDS), None)) is not None or not names:
        from difflib import get_close_matches

        near = get_close_matches(str(wrong), FIELDS, 1)
        advice = f'Did you mean "{near[0]}"?' if near else f"There are {', '.join(FIELDS)}."
        raise UsageError(f'There is no field "{wrong or ""}". {advice}')
    return names


def typed_columns(names: Sequence[str]) -> list[str]:
    """A day alone or a time with no zone is no instant, so the publisher's dates come as text and as days too."""
    return [name + end for name in names for end in (("", "_text", "_day") if name in _AS_GIVEN else ("",))]


def typed_value(article: Article, column: str) -> object:
    value = getattr(article, column.removesuffix("_text").removesuffix("_day"))
    return _instant(value) if column in _AS_GIVEN else _day(value) if column in DAYS else _encodable(value)


def _instant(text: str | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else None
    return None


def _day(text: str | None) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text or "").date()
    return None


def _encodable(value: object) -> object:
    """Arrow takes no half of a character."""
    if isinstance(value, list):
        return list(map(_encodable, value))
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value


def write_jsonl(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str]) -> None:
    for article in articles:
        record = article.to_dict()
        stream.write(f"{as_json({name: record[name] for name in fields})}\n".encode(errors="replace"))


def write_parquet(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        **dict.fromkeys(TIMES, pa.timestamp("us", tz="UTC")),
        **dict.fromkeys(DAYS, pa.date32()),
        **dict.fromkeys(LISTS, pa.list_(pa.string())),
        "revision": pa.int32(),
        "paywalled": pa.bool_(),
        "sources": pa.map_(pa.string(), pa.string()),
    }
    columns = typed_columns(fields)
    schema = pa.schema([(column, types.get(column, pa.string())) for column in columns])
    described = [column for column in columns if column not in ("body", "summary")]
    with pq.ParquetWriter(stream, schema, compression="zstd", write_statistics=described) as writer:
        for group in _groups(articles):
            values = {column: [typed_value(each, column) for each in group] for column in columns}
            writer.write_table(pa.Table.from_pydict(values, schema))


def _groups(articles: Iterable[Article]) -> Iterator[list[Article]]:
    group, size = list[Article](), 0
    for article in articles:
        group.append(article)
        size += len(article.body or "") + len(article.summary or "")
        if len(group) >= _GROUP_ROWS or size >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def data_frame(articles: Iterable[Article], fields: Sequence[str]) -> "pandas.DataFrame":
    """The dtypes are the same whatever the values, also where there are none."""
    try:
        import pandas
    except ImportError as error:
        raise ImportError(f"to_pandas() needs pandas 2 or later. Install it: {install_command('pandas')}") from error
    columns: dict[str, list[object]] = {column: [] for column in typed_columns(fields)}
    for article in articles:
        for column, values in columns.items():
            values.append(typed_value(article, column))
    return pandas.DataFrame(
        {name: pandas.Series(columns.pop(name), dtype=_DTYPES.get(name, "string")) for name in list(columns)}
    )
