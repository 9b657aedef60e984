"""The byline, the date and the section, among their decoys."""

import re
from collections.abc import Sequence
from datetime import datetime

from invented_sites import dates
from invented_sites.languages import Language
from invented_sites.layouts import Layout
from invented_sites.markup import Markup
from invented_sites.stories import Story

# A decoy always has its label, or a person could not tell it from the real value either.
_DECOY_LABELS = {"editor": "editor", "photographer": "photo", "updated": "updated", "desk": "desk"}
_LABELS = {"authors": "author", "published": "published", "section": "section"} | _DECOY_LABELS


class Facts:
    def __init__(self, story: Story, layout: Layout, language: Language, now: datetime) -> None:
        self.story, self.layout, self.language, self.now = story, layout, language, now
        self.el, self.words = Markup(layout), language.labels

    def block(self, names: Sequence[str]) -> str:
        el, shape = self.el, self.layout["facts shape"]
        facts = [(self._label(name), value) for name in names if (value := self._value(name))]
        if not facts:
            return ""
        if shape == "table":
            return el("table", "facts", *(el("tr", "fact", f"<th>{key}</th><td>{value}</td>") for key, value in facts))
        if shape == "definitions":
            return el("dl", "facts", *(el("dt", "label", key) + el("dd", "fact", value) for key, value in facts))
        if shape == "line" and self.layout["date format"] != "attribute only":
            texts = (re.sub("<[^>]+>", "", f"{key} {value}").strip() for key, value in facts)
            return el("p", "facts", self.layout["separator"].join(texts))
        items = [f"{el('span', 'label', key)} {value}" if key else value for key, value in facts]
        if shape == "list":
            return el("ul", "facts", *(el("li", "fact", item) for item in items))
        return el("div", "facts", self.layout["separator"].join(el("span", "fact", item) for item in items))

    def authors(self) -> str:
        if not self.story.authors or self.layout.removed == "authors":
            return ""
        *others, last = (self._person("author", name) for name in self.story.authors)
        joint = f" {self.words['and']} " if self.layout["author joint"] == "and" else ", "
        return self.el("span", "authors", ", ".join(others), joint * bool(others), last)

    def published(self) -> str:
        return "" if self.layout.removed == "published" else self._time("published", self.story.published)

    def section(self) -> str:
        return "" if self.layout.removed == "topics" else self._topic("section", self.story.section)

    def _label(self, name: str) -> str:
        labelled = self.layout["labels"] == "all" or self.layout["facts shape"] in ("table", "definitions")
        if name in _DECOY_LABELS or (labelled and name in _LABELS):
            return f"{self.words[_LABELS[name]]}:"
        return self.words["by"] if name == "authors" and self.layout["labels"] == "by" else ""

    def _value(self, name: str) -> str | None:
        story = self.story
        if name not in ("authors", "published", "section", *self.layout.extras):
            return None
        return {
            "authors": self.authors,
            "published": self.published,
            "section": lambda: self.section() if self.layout["section place"] == "facts" else None,
            "editor": lambda: self._person("editor", story.editor),
            "photographer": lambda: story.photographer and self._person("editor", story.photographer),
            "updated": lambda: story.updated and self._time("updated", story.updated),
            "desk": lambda: self._topic("desk", story.desk),
            "reading time": lambda: f"{len(story.blocks) // 2 + 1} {self.words['minutes']}",
        }[name]()

    def _person(self, part: str, name: str) -> str:
        return self.el.name(self.layout["author tag"], part, name, "author" if part == "author" else "staff")

    def _topic(self, part: str, name: str) -> str:
        return self.el.name(self.layout["section tag"], part, name, "category" if part == "section" else "desk")

    def _time(self, part: str, moment: datetime) -> str:
        text = dates.show(moment, self.layout["date format"], self.language.locale, self.now).text
        name = self.layout["date attribute"]
        attribute = f'{name}="{dates.ATTRIBUTES[name](moment)}"' if name else ""
        return self.el("time" if name == "datetime" else "span", part, text, attributes=attribute)
