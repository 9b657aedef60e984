from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from newsbeat.archive._fields import DAYS, LISTS, TIMES, typed_columns, typed_value
from newsbeat.records import Article

_GROUP_ROWS = 10_000
_GROUP_CHARACTERS = 8_000_000
_TYPES = {
    **dict.fromkeys(TIMES, pa.timestamp("us", tz="UTC")),
    **dict.fromkeys(DAYS, pa.date32()),
    **dict.fromkeys(LISTS, pa.list_(pa.string())),
    "revision": pa.int32(),
    "paywalled": pa.bool_(),
    "sources": pa.map_(pa.string(), pa.string()),
}


def write_parquet(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str]) -> None:
    columns = typed_columns(fields)
    schema = pa.schema([(column, _TYPES.get(column, pa.string())) for column in columns])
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
