"""Values and links as people read them. Each gives plain text, which the templates escape."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from urllib.parse import quote, urlencode

from newsbeat.records import Article, Rule
from newsbeat.search.excerpts import Marked

_UNITS = ((2 * 86400, 86400, "days"), (3600, 3600, "h"), (60, 60, "min"), (1, 1, "s"))  # from, size, name
_RIGHT_TO_LEFT = frozenset("ar arc ckb dv fa he iw ps sd ug ur yi".split())
_TYPED_ADDRESS = re.compile(r"https?://[^\s/]\S*|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/\S*", re.I)
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.I)


def number(value: int) -> str:
    return f"{value:,}"


def counted(value: int, one: str, many: str | None = None) -> str:
    return f"{value:,} {one if value == 1 else many or one + 's'}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


def day(value: date) -> str:
    return f"{value.day} {value:%b}"


def moment(value: datetime | None) -> str:
    return _with_time(value.astimezone(UTC)) if value else "unknown"


def published(iso: str) -> str:
    """As the publisher gave it, which may be a day alone, or a time without a zone."""
    try:
        value = datetime.fromisoformat(iso)
    except ValueError:
        return iso
    if "T" not in iso:
        return f"{day(value)} {value.year}"
    return _with_time(value)


def _with_time(value: datetime) -> str:
    return f"{day(value)} {value.year}, {value:%H:%M} {value.tzname() or '(zone unknown)'}"


def span(length: timedelta) -> str:
    seconds = abs(length.total_seconds())
    return next((f"{int(seconds // size):,} {name}" for least, size, name in _UNITS if seconds >= least), "< 1 s")


def relative(value: datetime, now: datetime) -> str:
    if value > now:
        return f"in {span(value - now)}"
    return "just now" if now - value < timedelta(minutes=1) else f"{span(now - value)} ago"


def headline(article: Article) -> str:
    return shortened(article.title or "(no title)", 300)


def label(text: str) -> str:
    return "OK" if text == "ok" else text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """A message is written to follow its site's name. An address, a path or a key at its start stays as it is."""
    return label(text) if re.match("[a-z]+ [^=]", text) else text


def hyphenated(name: str) -> str:
    """People type a name with spaces, which that of a site or a watch cannot hold."""
    return "-".join(name.split())


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def both_ends(text: str) -> str:
    """A rule for a long text goes wrong at its start or at its end."""
    return text if len(text) <= 200 else f"{text[:100].rstrip()} … {text[-80:].lstrip()}"


def direction(language: str | None) -> str:
    return "rtl" if (language or "").lower().partition("-")[0] in _RIGHT_TO_LEFT else "auto"


def pieces(marked: Marked) -> Iterator[tuple[str, bool]]:
    """Its text in order, each piece with whether it is marked."""
    done = 0
    for start, end in marked.marks:
        yield from ((marked.text[done:start], False), (marked.text[start:end], True))
        done = end
    yield marked.text[done:], False


def is_sample(line: str) -> bool:
    return line.startswith(("  http://", "  https://"))


def rule_keys(rule: Rule) -> dict[str, object]:
    return {key: "true" if value is True else value for key, value in asdict(rule).items()}


def link(path: str, /, **parameters: object) -> str:
    """Blank parameters are left out, and a list repeats its name."""
    query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True, errors="replace")
    return f"{path}?{query}" if query else path


def site_path(name: str) -> str:
    return f"/sites/{quote(name, safe='', errors='replace')}"


def watch_path(name: str, rest: str = "") -> str:
    """A name that ends as a feed's address does has its page one step further."""
    return f"/watches/{quote(name, safe='', errors='replace')}{rest or '/matches' * name.endswith('.atom')}"


def channel_names(text: str) -> str:
    return re.sub(r"(?<=\d) \(mailtos?\)", " (e-mail)", text)


def article_path(article_id: str) -> str:
    return f"/articles/{quote(article_id, safe='')}"


def is_typed_address(query: str) -> bool:
    """A host's name alone may well be sought in texts."""
    return bool(_TYPED_ADDRESS.fullmatch(query.strip().strip("<>")))


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))
