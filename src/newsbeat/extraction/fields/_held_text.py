"""The story's text as the page's data holds it, for a free story of which the page shows only the beginning."""

from collections.abc import Iterator

from newsbeat.extraction._boilerplate import boilerplate_among
from newsbeat.extraction._document import Document, Found
from newsbeat.extraction.fields._body import escape_markdown, live_updates, without_boilerplate, written
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._continuation import Rest, ShownText, continued_in, rest_of
from newsbeat.extraction.page._embedded import EmbeddedStories, HeldStory, json_in
from newsbeat.extraction.page._frame import PARAGRAPH
from newsbeat.extraction.page._text import key_of

_LONGER = 1.2  # times the shown text, at least
_MOST_UPDATES, _MOST_COMPARED = 2000, 300_000  # paragraphs, characters
_OPENING = 40  # letters by which a paragraph is known


def rest_of_story(document: Document) -> Found[Rest] | None:
    shown = ShownText(document.tree)
    for held in _fuller_stories(document, shown):
        texts = [block.text for block in document.text.blocks]
        if (rest := rest_of(texts, held.value.paragraphs, shown.has)) and not _has_a_paywall(document):
            return Found(rest, held.source)
    return _further_updates(document) if document.data.values("liveBlogUpdate") else None


def _further_updates(document: Document) -> Found[Rest] | None:
    """A live blog's entries, if the text lacks most of them. They may stand apart from it, or look like comments."""
    blocks, updates = document.text.blocks, live_updates(document, EmbeddedStories())[:_MOST_UPDATES]
    known = key_of("".join([block.text for block in blocks])[:_MOST_COMPARED])
    further = [text for text in updates if key_of(text)[:_OPENING] not in known]
    if 2 * sum(map(len, further)) <= sum(map(len, updates)) or _has_a_paywall(document):
        return None
    return Found(Rest(len(blocks) - 1, None, further), "json-ld")


def body_with(rest: Rest, document: Document) -> str:
    """Short lines after the last shown paragraph only offered the rest."""
    blocks = document.text.blocks
    notes = [block.text for block in blocks[rest.after + 1 :] if block.size >= PARAGRAPH]
    kept = blocks[: rest.after + (rest.ending is None)]
    kept = without_boilerplate(kept, document) if kept else []
    more = [*filter(None, [rest.ending]), *rest.paragraphs, *notes]
    document.passages = [*(document.passages if kept else ()), *more]
    boilerplate = boilerplate_among(document.passages, document.rules.furniture)
    more = [escape_markdown(text) if document.markdown else text for text in more if text not in boilerplate]
    return "\n\n".join(filter(None, [written(kept, document.text.box, document), *more]))


def held_value(document: Document) -> object:
    """The data that the body was read from."""
    updates = [update for update in document.data.values("liveBlogUpdate") if isinstance(update, dict)]
    stated = [*document.data.values("articleBody"), *(update.get("articleBody") for update in updates)]
    reader, key = EmbeddedStories(key_of(document.meta.title)), key_of(max(document.passages, key=len, default=""))
    stories = (reader.find(data, holding=key) for script in document.meta.scripts for data in json_in(script.text()))
    held = next(filter(None, stories), None) or _in_scripts(document, ShownText(document.tree))
    return [held and held.value, stated]


def _fuller_stories(document: Document, shown: ShownText) -> Iterator[Found[HeldStory]]:
    for text in document.data.values("articleBody")[:1]:
        if isinstance(text, str) and len(text) > _LONGER * sum([len(block.text) for block in document.text.blocks]):
            yield Found(HeldStory("", text, EmbeddedStories().paragraphs_of(text)), "json-ld")
    if held := _in_scripts(document, shown):
        yield Found(held, "embedded json")


def _in_scripts(document: Document, shown: ShownText) -> HeldStory | None:
    paragraphs = [block.text for block in document.text.blocks if block.size >= PARAGRAPH]
    return continued_in(document.tree, document.meta.scripts, paragraphs, shown)


def _has_a_paywall(document: Document) -> bool:
    """Any sign of one is enough here, though it would not be to call the story paywalled."""
    data = document.data
    stated = data.values("isAccessibleForFree", pages=True)
    parts = [part.get("isAccessibleForFree") for part in data.values("hasPart", pages=True) if isinstance(part, dict)]
    if any("false" in str(each).lower() for each in (*stated, *parts)):
        return True
    return not stated and any(box.hints & hint.PAYWALL for box in document.outline.boxes)
