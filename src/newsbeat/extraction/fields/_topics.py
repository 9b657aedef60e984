"""The story's section and tags."""

import re
from collections.abc import Iterator

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields._names import is_publisher, unique
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._frame import CRUMBS
from newsbeat.extraction.page._headline import FAR_ABOVE, text_of
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.extraction.page._outline import Block
from newsbeat.extraction.page._text import is_unspaced, key_of
from newsbeat.markup import Node
from newsbeat.urls.addresses import path_of, resolve

_BETWEEN = re.compile(r"\s*[,;，、،|]\s*")
_NO_TOPIC = re.compile(
    r"home|homepage|start|startseite|accueil|inicio|главная|首页|トップ|ホーム|uncategori[sz]ed|allgemein|без рубрики|"
    r"未分类|null|none|undefined|articles?|news|tags?|ニュース|featured\S*|"
    r"\w+[:=_/]\S+|[\w ]+: .*|\d{5,}|[\da-f-]{20,}",
    re.I,
).fullmatch
_TAG_WORDS = r"tags?|topics?|them(?:a|en)|temas?|schlagw\w+|keywords?|sujets?|label"
_TAG_ADDRESS = re.compile(rf"[/?](?:{_TAG_WORDS})[/=]").search
TOPIC_ADDRESS = re.compile(rf"[/?](?:{_TAG_WORDS}|cat\w*|kategor\w+|section|rubri\w+)[/=]").search
_LABELLED = re.compile(r"[\w ]{2,20}[:：]").match
_LONGEST = 60
_MOST = 40
_MOST_WEIGHED = 1000


def topics(document: Document) -> Found[list[str]] | None:
    title = key_of(document.headline.title or "")

    def first(claims: Iterator[tuple[list[str], str]]) -> tuple[list[str], list[str]]:
        for values, source in claims:
            usable = [
                value
                for value in (value.strip("# ") for value in values)
                if 0 < len(value) <= _LONGEST and not _NO_TOPIC(value) and key_of(value) != title
                and not is_publisher(value, document.site_names)
            ]  # fmt: skip
            if usable:
                return usable, [source]
        return [], []

    (tags, tag_source), (section, section_source) = first(_tags(document)), first(_sections(document))
    if not tags and not section:
        section, section_source = first(_breadcrumbs(document))
    values = unique(section + tags)[:_MOST]
    return Found(values, ", ".join(dict.fromkeys(section_source + tag_source))) if values else None


def split_topics(values: list[str]) -> list[str]:
    return [part for value in values for part in _BETWEEN.split(value) if part][:_MOST_WEIGHED]


def _tags(document: Document) -> Iterator[tuple[list[str], str]]:
    """Keywords are sometimes just the headline's words, or the whole site's. Those come last."""
    meta, doubtful = document.meta, []
    keywords = [name_of(value) for value in document.data.values("keywords")]
    for values, source in (
        (meta.all("news_keywords"), "meta:news_keywords"),
        (meta.all("article:tag"), "meta:article:tag"),
        (meta.all("keywords") if keywords else [], "meta:keywords"),
        (keywords, "json-ld"),
        (meta.all("keywords"), "meta:keywords"),
        (meta.all("parsely-tags"), "meta:parsely-tags"),
    ):
        if tags := split_topics(values):
            if len(tags) == 1 and tags[0].count(" ") > 2 and is_unspaced(tags[0]):
                tags = tags[0].split()
            if _are_doubtful(tags, document):
                doubtful.append((tags, source))
            else:
                yield tags, source
    yield _linked_tags(document), "page"
    yield [name_of(value) for value in document.data.values("about")], "json-ld"
    if document.entry:
        yield list(document.entry.topics), "feed"
    yield from doubtful


def _are_doubtful(tags: list[str], document: Document) -> bool:
    title = (document.headline.title or "").lower()
    if len(tags) > 3 and sum(tag.islower() and " " not in tag and tag in title for tag in tags) > 0.5 * len(tags):
        return True
    return len(tags) > 6 and is_publisher(tags[0], document.site_names)


def _linked_tags(document: Document) -> list[str]:
    """The links that are marked as topics near the story, else those after it that lead to a topic's page."""
    links = {
        link.mem_id: link
        for _, element in document.nearby.hinted(hint.TOPIC)[:20]
        for link in element.node.css("a[href]")
    }
    plain = [
        link
        for link in links.values()
        if TOPIC_ADDRESS(link.attrs["href"] or "") or "tag" in (link.attrs.get("rel") or "")
    ]
    chosen = plain or [link for link in links.values() if not (link.attrs["href"] or "#").startswith("#")]
    if not chosen:
        lines = [line for rank, line in document.nearby.lines if rank < FAR_ABOVE and _is_a_row_of_links(line)]
        chosen = [
            link
            for line in lines
            for link in line.box.node.css("a[href]")[:20]
            if _TAG_ADDRESS(link.attrs["href"] or "")
        ]
    return [text_of(link) for link in chosen[:_MOST]]


def _is_a_row_of_links(line: Block) -> bool:
    """A label may be longer than the tags after it."""
    return line.linked > 0.5 or (line.linked > 0 and _LABELLED(line.text) is not None)


def _sections(document: Document) -> Iterator[tuple[list[str], str]]:
    yield [name_of(value) for value in document.data.values("articleSection")], "json-ld"
    yield document.meta.all("article:section"), "meta:article:section"
    yield document.meta.all("articlesection")[:1], "microdata"


def _breadcrumbs(document: Document) -> Iterator[tuple[list[str], str]]:
    """The last step before the story itself."""
    if (crumbs := document.tree.css_first(CRUMBS)) is not None and crumbs.tag not in ("html", "body"):
        steps = [text_of(link) for link in crumbs.css("a[href]")[:10] if _leads_to_section(link, document.url)]
        yield from (([step], "page") for step in reversed(steps))
    for trail in document.data.of_type("BreadcrumbList"):
        items = [item for item in document.data.within(trail, "itemListElement") if isinstance(item, dict)]
        for item in reversed(items[1:]):
            yield [name_of(item) or name_of(next(iter(document.data.within(item, "item")), None))], "json-ld"


def _leads_to_section(link: Node, url: str) -> bool:
    target = resolve(url or "http://unknown.invalid/page", link.attrs["href"] or "")
    return target is not None and target != url and (path_of(target) != "/" or "?" in target)
