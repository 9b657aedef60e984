"""The story's section and tags. Each place that names some is a candidate, and the best of either kind is taken."""

from collections.abc import Iterable, Iterator
from itertools import islice

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.fields._names import is_publisher, unique
from newsbeat.extraction.fields._site_wide import own_topics
from newsbeat.extraction.fields._topic_names import LONGEST_TOPIC, split_keywords, split_sections, topic_in
from newsbeat.extraction.page._breadcrumbs import Step, described_trail, marked_trail, plain_trail
from newsbeat.extraction.page._frame import near_lineage
from newsbeat.extraction.page._jsonld import name_of
from newsbeat.extraction.page._nearby import text_of
from newsbeat.extraction.page._tag_links import tag_links
from newsbeat.extraction.page._text import clean, key_of
from newsbeat.markup import Node

RANKER = Ranker("topics")

_OF_ONE_STORY = ("news_keywords", "article:tag")  # other keywords may be the whole site's
_TAG_METAS = (*_OF_ONE_STORY, "keywords", "parsely-tags")
_SECTION_PROPERTY = "[itemprop~=articleSection],[property$=articleSection]"
_MANY, _MOST = 20, 40
_MOST_MARKED = 20
_MOST_SECTIONS = 3
_LONG_TITLE = 20  # letters
_PHRASE = 5  # words, from which a value is more like a headline than a name

Claim = tuple[list[str], str, str]  # the values, their source, and the name of their weight


def topics(document: Document) -> Found[list[str]] | None:
    return choose(own_topics(candidates(document), document))


def choose(found: list[Candidate[list[str]]]) -> Found[list[str]] | None:
    found = [each for each in found if each.value]
    tags = RANKER.best(each for each in found if "section" not in each.evidence)
    section = RANKER.best(each for each in found if "section" in each.evidence)
    if not (chosen := [each for each in (section, tags) if each]):
        return None
    values = unique([value for each in chosen for value in each.value])[:_MOST]
    return Found(values, ", ".join(dict.fromkeys(each.source for each in chosen)))


def candidates(document: Document) -> list[Candidate[list[str]]]:
    """Lists of tags, and sections, which have the evidence "section"."""
    title = document.headline.title or ""
    key = key_of(title)
    judged: dict[str, str] = {}  # the sources mostly repeat each other

    def usable(claims: Iterable[Claim]) -> Iterator[Claim]:
        for values, source, kind in claims:
            if not values:
                continue
            for value in values:
                if value not in judged:
                    judged[value] = _own_topic_in(value, key, document.site_names)
            if kept := [judged[value] for value in values if judged[value]]:
                yield kept, source, kind

    words = f"{title} {document.url}".lower()
    found = []
    for values, source, kind in usable(_tags(document)):
        found.append(Candidate(values, source, evidence := {kind: 1, **_evidence_of_tags(values, source, words)}))
        if kind in _OF_ONE_STORY and RANKER.score(evidence) >= RANKER.weights[_OF_ONE_STORY[-1]]:
            break  # no later list weighs as much
    sections = list(usable(_stated_sections(document))) or list(usable(_shown_sections(document)))
    if not sections and all(each.source == "page" for each in found):
        # Where the metadata lists the topics, the publisher has said which they are.
        sections = [
            (values[-1:], source, kind)
            for values, source, kind in islice(usable(_trails(document, thorough=not found)), 1)
        ]
    return found + [Candidate(values, source, {"section": 1, kind: 1}) for values, source, kind in sections]


def _own_topic_in(value: str, title_key: str, site_names: set[str]) -> str:
    if not (topic := topic_in(value)) or is_publisher(topic, site_names):
        return ""
    key = key_of(topic)
    is_cut_title = topic.endswith(("…", "...")) and title_key.startswith(key)
    has_the_title = key == title_key or (len(title_key) > _LONG_TITLE and title_key in key)
    return "" if not key or has_the_title or is_cut_title else topic


def _evidence_of_tags(tags: list[str], source: str, words: str) -> dict[str, float]:
    """Keywords are sometimes just the words of the headline or the address, and links those of teasers."""
    count = len(tags)
    cut_up = sum([tag.islower() and " " not in tag and tag in words for tag in tags])
    return {
        "headline_words": count > 3 and 2 * cut_up > count,
        "phrases": sum([tag.count(" ") >= _PHRASE - 1 for tag in tags]) / count,
        "single": count == 1,
        "menu": source == "page" and count > _MANY,
    }


def _tags(document: Document) -> Iterator[Claim]:
    meta, data = document.meta, document.data
    described = data.values("keywords")
    for name in filter(meta.names.__contains__, _TAG_METAS):
        kind = "keywords beside json-ld" if name == "keywords" and described else name
        yield _keywords(meta.all(name), f"meta:{name}", kind, document)
    if described:
        yield _keywords(list(map(name_of, described)), "json-ld", "json-ld keywords", document)
    links, are_plain = tag_links(document.nearby)
    yield list(map(text_of, links)), "page", "links to topics" if are_plain else "other marked links"
    if about := data.values("about"):
        yield list(map(name_of, about)), "json-ld", "json-ld about"
    if document.entry:
        yield list(document.entry.topics), "feed", "feed"


def _keywords(values: list[str], source: str, kind: str, document: Document) -> Claim:
    tags = split_keywords(values)
    is_of_the_site = len(tags) > 6 and is_publisher(tags[0], document.site_names)
    return tags, source, "site's keywords" if is_of_the_site else kind


def _stated_sections(document: Document) -> Iterator[Claim]:
    if described := document.data.values("articleSection"):
        yield split_sections(list(map(name_of, described))), "json-ld", "json-ld section"
    if named := document.meta.all("article:section"):
        yield split_sections(named), "meta:article:section", "article:section"


def _shown_sections(document: Document) -> Iterator[Claim]:
    """In microdata or RDFa, where each teaser may have its own."""
    headline = document.headline.block
    scopes = [] if document.meta.get("articlesection") else _around_the_story(document)
    searches = [scope.css for scope in scopes] or [document.tree.css]
    if not (marked := [node for css in searches for node in css(_SECTION_PROPERTY)][:_MOST_MARKED]):
        return
    blocks = [headline, *document.text.blocks[:1]] if headline else []
    around = {box.node.mem_id for block in blocks for box in block.box.lineage()}
    nodes = [node for node in marked if _is_of_the_story(node, around)]
    values = [value for node in nodes[: _MOST_SECTIONS if headline else 1] for value in _values_of(node)]
    yield split_sections(values), "microdata", "microdata section"


def _around_the_story(document: Document) -> list[Node]:
    """The element that holds both the headline and the text, after the one above it. Most of a page is in neither."""
    headline, text = document.headline.block, document.text.blocks
    if headline is None or not text:
        return []
    holder = next(box for box in headline.box.lineage() if box.holds(text[-1].index))
    above = document.outline.blocks[holder.start - 1].box.lineage() if holder.start else ()
    return [*(box.node for box in above if box.parent is holder.parent), holder.node]


def _values_of(node: Node) -> list[str]:
    """Some take the property for a section of the text."""
    if content := node.attrs.get("content"):
        return [clean(content[: 2 * LONGEST_TOPIC])]
    if len(node.text(strip=True)) > LONGEST_TOPIC:
        return []
    return [text_of(each) for each in node.css("a[href]") or [node]]


def _is_of_the_story(node: Node, around_story: set[int]) -> bool:
    """An item that stands apart from the story is a teaser's if it has a heading or a link of its own."""
    for holder in near_lineage(node)[1:] if around_story else ():
        if holder.mem_id in around_story or not holder.is_element_node:
            break
        if holder.tag in ("aside", "article"):
            return False
        if "itemscope" in holder.attrs or "typeof" in holder.attrs:
            return holder.css_first("h2,h3,h4,a[itemprop~=url],a[itemprop~=headline]") is None
    return True


def _trails(document: Document, *, thorough: bool) -> Iterator[Claim]:
    """They say the same, so the quickest to find comes first. `thorough` searches the page frame too."""

    def names(steps: list[Step]) -> list[str]:
        return [step.name for step in steps]

    yield names(described_trail(document.data, document.url)), "json-ld", "trail"
    if headline := document.headline.block:
        yield names(plain_trail(document.outline, headline, document.url)), "page", "trail"
    if thorough:
        yield names(marked_trail(document.tree, document.outline, document.url)), "page", "trail"
