"""The links of a listing that shows none until its scripts have run, but carries them as data. No I/O."""

import json
from collections.abc import Iterator
from contextlib import suppress

from newsbeat import extraction
from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import LinkContext
from newsbeat.markup import tidy
from newsbeat.urls.addresses import address_id, resolve, without_tracking

# In lower case, less "_" and "-". A slug alone does not tell the address.
_ADDRESS_KEYS = ("url", "href", "link", "permalink", "canonicalurl", "weburl", "websiteurl", "path", "uri", "slug")
_TITLE_KEYS = ("headline", "title", "headlines", "name")
_MOST_VALUES = 200_000
_LONGEST = 2000


def embedded_links(page: Response) -> dict[str, LinkContext]:
    """By the ids of their addresses: each object in the page's JSON that has both a title and an address."""
    links: dict[str, LinkContext] = {}
    for item in _objects_in(list(_data_of(page))):
        values = {key.lower().replace("_", "").replace("-", ""): value for key, value in item.items()}
        title = next(filter(None, (_text(values.get(key)) for key in _TITLE_KEYS)), "")
        hrefs = (_text(values.get(key)) for key in _ADDRESS_KEYS)
        href = next((each for each in hrefs if each.startswith(("/", "http://", "https://"))), "")
        if title and href and (url := resolve(page.base_url, href)):
            links.setdefault(address_id(url), LinkContext(without_tracking(url), tidy(title)))
    return links


def _data_of(page: Response) -> Iterator[object]:
    for script in page.tree.tags("script"):
        code = script.text()
        if found := extraction.json_in(code):
            yield from found
        elif "json" in (script.attrs.get("type") or "") and code.count(",") < _MOST_VALUES:
            with suppress(ValueError, RecursionError):  # data without a long text is of no interest to the extractor
                yield json.loads(code, strict=False)


def _objects_in(data: list[object]) -> Iterator[dict[str, object]]:
    pending = data[::-1]
    for _ in range(_MOST_VALUES):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, dict):
            yield value
            value = list(value.values())
        if isinstance(value, list):
            pending += [each for each in reversed(value) if isinstance(each, dict | list)]


def _text(value: object) -> str:
    """Some systems wrap it, as in {"rendered": "..."}."""
    value = next(iter(value.values()), "") if isinstance(value, dict) else value
    return value.encode(errors="replace").decode() if isinstance(value, str) and len(value) <= _LONGEST else ""
