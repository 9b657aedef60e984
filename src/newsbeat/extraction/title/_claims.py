"""The titles that a page's metadata and its feed claim for it, and the site's name, which is no part of them."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from newsbeat.extraction.page._jsonld import LinkedData, name_of, types_of
from newsbeat.extraction.page._metadata import Metadata
from newsbeat.extraction.page._text import key_of, word_count
from newsbeat.records import Entry

_SEPARATOR = re.compile(
    r"(?=[\s|｜_：-])"  # with which each begins; it is quicker to test than all of them
    r"((?!(?<=\d) [-–] \d\d?\b)"  # a score
    r"\s+(?:[-–—|·•»«›‹~/>]|::?|--|\|\||//)\s+|\s*[|｜]\s*|(?<=[^\x00-\u2e7f])\s*[-_：]+\s*|_(?=[^\x00-\u2e7f]))"
)
_MAY_BE_PARTED = re.compile(r"[-–—|·•»«›‹~/>:｜_：]").search  # far quicker to look for
_IS_A_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\$\{.*\}|%%\w+%%.*|<%.*%>|undefined|null").fullmatch
_FIRM_SEPARATORS = "|｜»«›·•_"
_NEWS_METAS = ("news_keywords", "article:content_tier", "article:opinion", "fb:pages")  # for news aggregators
_LONGEST_CLAIM = 1000
_MOST_PARTS = 8
_SHORT_LABEL = 4  # letters of a host name's label, such as "news" or "blog"
_REMEMBERED = 16  # a page gives its title several times over
NAME_WORDS = 4  # a title with no more may be only a name


class Claim(NamedTuple):
    title: str  # less the site's name
    key: str
    source: str
    is_of_news: bool  # a newsroom writes it as a headline; other sites write theirs for search engines
    runs: dict[str, str]  # by their keys: the whole, and each run of parts that begins or ends it or the title


def site_names_in(meta: Metadata, data: LinkedData, host: str) -> set[str]:
    """The ways in which the publisher names itself, as keys."""
    named = data.values("publisher") + data.of_type("WebSite")
    names = [name_of(each) for each in named if not (isinstance(each, dict) and "Person" in types_of(each))]
    labels = host.split(".")
    names += [host, ".".join(labels[-2:]), *(label for label in labels[:-1] if len(label) > 2)]
    names += [f"the{label}" for label in labels[:-1] if len(label) > _SHORT_LABEL]  # which domains mostly leave out
    keys = set(map(key_of, set(names))) - {""}
    site, application = meta.get("og:site_name"), meta.get("application-name")
    for name, may_be_misused in ((site, word_count(site) > NAME_WORDS), (application, application != site)):
        if (key := key_of(name)) and not (may_be_misused and key not in keys and _is_the_headline(name, meta, data)):
            keys.add(key)
    return keys


def _is_the_headline(name: str, meta: Metadata, data: LinkedData) -> bool:
    """Some templates give each page's title as the name of the site, or of the application to pin."""
    key, parts = key_of(name), parts_of(meta.title)
    if len(parts) > 1 and key == key_of(parts[-1]):
        return False
    if key == key_of(data.text("headline")):
        return True
    stated = (meta.get("og:title"), meta.title, max(parts, key=len))
    return key in map(key_of, stated) and (word_count(name) > NAME_WORDS or bool(meta.get("og:site_name")))


def claims_of(meta: Metadata, data: LinkedData, entry: Entry | None, site_names: set[str]) -> list[Claim]:
    stated = [*meta.each("og:title", "twitter:title"), (data.text("headline"), "json-ld")]
    stated += [(entry.text if entry else "", "feed"), (meta.title, "title")]
    read: dict[tuple[str, bool], tuple[str, str, dict[str, str]]] = {}  # most say the same
    kinds = (kind for item in data.articles for kind in types_of(item))
    is_news = any("News" in kind or kind == "LiveBlogPosting" for kind in kinds) or any(meta.each(*_NEWS_METAS))
    claims = []
    for text, source in stated:
        if text and not _IS_A_PLACEHOLDER(text):
            text = unquote(text) if "%20" in text and " " not in text else text
            firm = source == "title"
            if (text, firm) not in read:
                read[text, firm] = _read(text[:_LONGEST_CLAIM], site_names, firm=firm)
            title, key, runs = read[text, firm]
            if key and key not in site_names:
                claims.append(Claim(title, key, source, is_news and source != "title", runs))
    return claims


def parts_of(title: str) -> list[str]:
    return _split(title)[::2]


@lru_cache(_REMEMBERED)
def _split(title: str) -> list[str]:
    return _SEPARATOR.split(title, _MOST_PARTS) if _MAY_BE_PARTED(title) else [title]


def _read(text: str, site_names: set[str], *, firm: bool) -> tuple[str, str, dict[str, str]]:
    parts = _split(text)
    if len(parts) == 1 and ": " not in text:
        return text, (key := key_of(text)), {key: text}
    kept = _without_site_name(parts, site_names, firm=firm)
    title = "".join(kept).strip()
    runs = {title, text}
    for each in (parts, kept):
        runs.update("".join(run) for cut in range(1, len(each), 2) for run in (each[:cut], each[cut + 1 :]))
    keys = {run: key_of(run) for run in sorted(runs, key=lambda run: (-len(run), run))}
    return title, "" if keys[text] in site_names else keys[title], {key: run for run, key in keys.items() if key}


def _without_site_name(parts: list[str], site_names: set[str], *, firm: bool) -> list[str]:
    """`parts` alternate with their separators. With `firm`, a short last part is taken for a name even if unknown."""
    name, colon, rest = parts[0].partition(": ")
    parts = [rest, *parts[1:]] if colon and key_of(name) in site_names else list(parts)
    while len(parts) > 2:
        last, rest = parts[-1], "".join(parts[:-2])
        if _names_site(last, site_names) or (len(last) < len(rest) and parts[-2].strip() in _FIRM_SEPARATORS):
            del parts[-2:]
        elif _names_site(parts[0], site_names):
            del parts[:2]
        elif firm and len(last) < len(rest) and len(last.split()) <= NAME_WORDS:
            del parts[-2:]
        else:
            break
        firm = False
    return parts


def _names_site(part: str, site_names: set[str]) -> bool:
    key = key_of(part)
    if not key or key in site_names:
        return True
    return any(
        len(name) > 3 and len(key) > 2 and ((name in key and len(key) <= len(name) + 10) or name.startswith(key))
        for name in site_names
    )
