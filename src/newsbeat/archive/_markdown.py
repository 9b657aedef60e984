"""Articles as Markdown, in which nothing that a page said can become HTML."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.archive._atomic_write import atomic_file
from newsbeat.errors import DamagedPageError, MarkupError
from newsbeat.records import Article, as_line
from newsbeat.sites import Home, Masks
from newsbeat.store import Store
from newsbeat.text.sanitize import as_json, sanitize, with_escapes

# YAML forbids the last three. The others would be markup to a reader that does not know front matter.
_UNSAFE_IN_FRONT_MATTER = re.compile("[<\\[\ufeff\ufffe\uffff]")
_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w.-]{0,48}\w)?")


class MarkdownText:
    """Reads each stored page again for its headings, lists and links. Without one, the record's text serves."""

    def __init__(self, home: Home, store: Store) -> None:
        roster = home.load_sites()
        self._store, self._sites, self._masks = store, roster.sites, Masks(home, roster)
        self._rules: dict[str, extraction.Rules] = {}

    def body(self, article: Article) -> str:
        with suppress(DamagedPageError, MarkupError):
            if page := self._store.articles.page(article.id or "", article.revision):
                read = extraction.read_page(page, self._rules_of(article.site or ""), markdown=True).article
                # The page still holds what a script, or a rule that is gone, left out of the record.
                if read.body and article.sources.get("body") in (None, read.sources.get("body")):
                    return sanitize(read.body)
        return "\n\n".join(filter(None, map(_line, (article.body or "").split("\n"))))

    def whole(self, article: Article) -> str:
        return _joined(_heading(article), self.body(article))

    def _rules_of(self, name: str) -> "extraction.Rules":
        if (name := self._masks.name_of(name)) not in self._rules:
            rules = self._sites[name].rules if name in self._sites else extraction.Rules()
            record = self._store.sites.get(name)
            self._rules[name] = replace(rules, furniture=record.furniture, learnt=record.learnt)
        return self._rules[name]


def write_markdown(articles: Iterable[Article], stream: BinaryIO, fields: Sequence[str], text: MarkdownText) -> None:
    """One document, in which each article is a heading, a list of its facts and its text."""
    for number, article in enumerate(articles):
        record = article.to_dict()
        facts = (
            f"- {name}: {_fact(record[name])}" for name in fields if name not in ("title", "body") and record[name]
        )
        # The rule keeps a list at the top of the text apart from the list of facts.
        body = f"***\n\n{text.body(article)}" if "body" in fields else ""
        document = "\n" * bool(number) + _joined(_heading(article), "\n".join(facts), body)
        stream.write(document.encode(errors="replace"))


def write_markdown_files(
    articles: Iterable[Article], folder: Path, fields: Sequence[str], text: MarkdownText, *, durable: bool
) -> None:
    """A file's name holds nothing that an edit changes, so a later revision takes the place of an earlier one."""
    for article in articles:
        record = article.to_dict()
        matter = "".join(f"{name}: {_as_yaml(record[name])}\n" for name in fields if name != "body")
        content = text.whole(article) if "body" in fields else _joined(_heading(article))
        name = f"{article.first_seen:%Y-%m-%d}-{_safe_name(article.id)}.md"
        with atomic_file(folder / _safe_name(article.site) / name, durable=durable) as stream:
            stream.write(f"---\n{matter}---\n\n{content}".encode(errors="replace"))


def _heading(article: Article) -> str:
    return "# " + re.sub("(?<= )(?=#+$)", r"\\", _line(article.title or article.url))


def _line(text: str) -> str:
    return extraction.escape_markdown(" ".join(sanitize(text).split()))


def _fact(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name} from {source}" for name, source in value.items()]
    elif isinstance(value, list):
        value = [as_line(each) if isinstance(each, dict) else each for each in value]
    text = "; ".join(value) if isinstance(value, list) else "yes" if value is True else str(value)
    return _line(f": {text}")[2:]  # within a line, nothing is a marker


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)).rstrip("\n") + "\n"


def _as_yaml(value: object) -> str:
    """JSON is YAML, and keeps each value on one line."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_yaml, value))}]"
    return with_escapes(as_json(value), _UNSAFE_IN_FRONT_MATTER)


def _safe_name(name: str | None) -> str:
    """On any file system. A name that had to change gets a hash, so that no two meet."""
    name = name or ""
    if _PLAIN_NAME.fullmatch(name) and name == name.lower():
        return name
    digest = blake2b(name.encode(errors="surrogatepass"), digest_size=4).hexdigest()
    return "-".join([*re.findall(r"\w+", name.lower()[:40]), digest])
