"""The labelled pages that weights may be fitted on.

FOLDER/SET/ holds `gold.jsonl`, with a page's `id`, `url` and labels on each line, and ID.html.gz for each page.

The pages remain their publishers', and are not in this repository. The weights in it were fitted on those domains of
these public sets whose CRC-32 is even. The other domains are only scored.

- scrapinghub/article-extraction-benchmark (MIT), by Scrapinghub, now Zyte.
- flairNLP/fundus (MIT), by Max Dallabetta, Conrad Dobberstein and Aaron Wey.
- adbar/trafilatura (Apache-2.0), annotated by Adrien Barbaresi, Lukas Kozmus, Lena Klink and tsolewski, with pages
  from Jan Oliver Rüdiger.
- Murrough-Foley/web-content-extraction-benchmark (CC-BY-4.0), by Murrough Foley. A model drafted its labels and people
  reviewed them.
"""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

from w3lib.encoding import html_to_unicode

from newsbeat.extraction import Rules
from newsbeat.extraction._document import Document
from newsbeat.markup import parse
from newsbeat.urls.addresses import public_domain


class LabelledPage(NamedTuple):
    set: str
    domain: str
    labels: dict[str, Any]  # null where the set has no answer
    file: Path

    def document(self) -> Document:
        url = self.labels["url"].strip()
        html = html_to_unicode(None, gzip.decompress(self.file.read_bytes()), url=url)[1]
        return Document(parse(html.encode(errors="replace")), url, None, None, Rules())


def domain_of(url: str) -> str:
    host = urlsplit(url.strip()).hostname or ""
    return public_domain(host) or host


def is_for_tuning(domain: str) -> bool:
    return crc32(domain.encode()) % 2 == 0


def tuning_pages(folder: Path) -> Iterator[LabelledPage]:
    for gold in sorted(folder.glob("*/gold.jsonl")):
        for labels in map(json.loads, gold.read_bytes().splitlines()):
            if is_for_tuning(domain := domain_of(labels["url"])):
                yield LabelledPage(gold.parent.name, domain, labels, gold.with_name(f"{labels['id']}.html.gz"))
