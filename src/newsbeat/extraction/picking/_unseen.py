"""The rules for values that a page does not show, and that so cannot be clicked: meta tags, and times for machines."""

import re
from collections.abc import Iterator

from newsbeat.extraction.dates._labels import is_update
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.picking._fragility import HINTS
from newsbeat.extraction.picking._story import Story, keys_of
from newsbeat.records import Rule

_NAMING = ("property", "name", "itemprop")
_QUOTABLE = re.compile(r"[\w:. -]{1,60}").fullmatch
_OF_SOMETHING_ELSE = re.compile(r"image|video|app|site|url|email|twitter:creator|\bid\b|[_-]id$", re.I).search
_ADDRESS = re.compile(r"https?:|www\.|@").match
_MOST_TAGS = 300


def unseen_rules(story: Story) -> Iterator[Rule]:
    """Those that give a value, the likeliest first."""
    field, tags = story.field, story.document.tree.css("meta[content]")[:_MOST_TAGS]
    names = ((key, name) for tag in tags for key in _NAMING if _QUOTABLE(name := tag.attrs.get(key) or ""))
    for key, name in sorted(dict.fromkeys(names), key=lambda each: _tells_of_an_update(each[1])):
        if field != "body" and (value := story.read(rule := Rule(f'meta[{key}="{name}"]'))):
            hints = hint.BY_NAMES[re.sub(r"\W", "-", name)] | hint.TOPIC * ("section" in name.lower())
            is_named = hints & (HINTS[field] | hint.UPDATED * (field == "published")) and not _OF_SOMETHING_ELSE(name)
            is_text = field == "published" or not _ADDRESS(story.matched(rule.css)[0].attrs.get("content") or "")
            if is_text and (is_named or keys_of(value) == keys_of(story.stored)):
                yield rule
    further = {"title": Rule("head > title"), "published": Rule("time[datetime]", attribute="datetime")}
    if field in further and story.read(further[field]):
        yield further[field]


def _tells_of_an_update(name: str) -> bool:
    return is_update(re.sub(r"[\W_]", " ", name))
