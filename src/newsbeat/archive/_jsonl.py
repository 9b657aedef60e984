from collections.abc import Iterable, Sequence
from typing import BinaryIO

from newsbeat.records import Article
from newsbeat.text.sanitize import as_json


def write_jsonl(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str]) -> None:
    for article in articles:
        record = article.to_dict()
        stream.write(f"{as_json({name: record[name] for name in fields})}\n".encode(errors="replace"))
