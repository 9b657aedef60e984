"""A layout is one option for each of many independent choices. A redesign draws some of them again."""

from dataclasses import dataclass
from random import Random

from invented_sites import class_names, dates
from newsbeat._structs import replace

# For each choice: the options of a conventional site, then those that a redesign draws from.
CHOICES = {
    "classes": (class_names.READABLE, class_names.SCHEMES),
    "metadata": (("json-ld", "meta", "json-ld meta", "json-ld meta", ""), ("",) * 7 + ("og:title", "meta", "json-ld")),
    "window title": (("title | site",), ("title | site", "site: title", "site")),
    "landmarks": (("html5", "html5", "div"), ("html5", "div", "div")),
    "wrappers": ((0, 1), (0, 1, 2, 3)),
    "title tag": (("h1",), ("h1", "h1", "h2", "div", "p")),
    "logo tag": (("div",), ("div", "div", "h1")),
    "kicker": ((None, None, "above"), (None, "above", "inside")),
    "facts shape": (("spans", "list"), ("spans", "spans", "list", "table", "definitions", "line")),
    "facts place": (("below title",), ("below title", "above title", "end", "side", "authors at end")),
    "labels": (("by",), ("by", "all", "none")),
    "separator": ((" · ", " | "), (" · ", " | ", " — ", " / ")),
    "author tag": (("a", "span"), ("a", "span", "b", "text")),
    "author joint": ((",", "and"), (",", "and")),
    "links": (("named",), ("named", "numbered", "numbered")),
    "section place": (("facts", "crumbs"), ("facts", "facts", "crumbs", "above title")),
    "section tag": (("a",), ("a", "span")),
    "date format": (dates.USUAL_FORMATS, dates.FORMATS),
    "date attribute": (("datetime", "datetime", None), (None,) * 7 + tuple(dates.ATTRIBUTES)),
    "paragraphs": (("p",), ("p", "p", "p", "div", "br")),
    "containers": (("one",), ("one", "one", "several", "each block")),
    "standfirst": (("head", "body"), ("head", "body")),
}
# Each is there or not: its likelihood on a conventional site, then after a redesign.
EXTRAS = {
    "editor": (0.1, 0.45),
    "photographer": (0.1, 0.3),
    "desk": (0.05, 0.35),
    "updated": (0.3, 0.5),
    "reading time": (0.2, 0.3),
    "today": (0.2, 0.45),
    "menu": (0.9, 0.9),
    "teasers before": (0.05, 0.25),
    "teasers after": (0.5, 0.6),
    "adverts": (0.2, 0.4),
    "pictures": (0.3, 0.4),
    "read also": (0.1, 0.4),
    "share": (0.4, 0.4),
    "story classes": (0.4, 0.2),
}
FACTS = ("authors", "editor", "photographer", "published", "updated", "section", "desk", "reading time")
REMOVABLE = ("authors", "published", "topics")
_NEARLY_ALWAYS_REDRAWN = ("classes", "metadata", "date attribute")


@dataclass(frozen=True)
class Layout:
    choices: dict[str, object]
    extras: tuple[str, ...]
    order: tuple[str, ...]  # of the facts
    build: int
    removed: str | None = None

    def __getitem__(self, name: str):
        return self.choices[name]


def conventional(chance: Random) -> Layout:
    choices = {name: chance.choice(usual) for name, (usual, _) in CHOICES.items()}
    extras = tuple(name for name, (share, _) in EXTRAS.items() if chance.random() < share)
    return Layout(choices, extras, FACTS, chance.getrandbits(32))


def redesigned(old: Layout, chance: Random) -> Layout:
    depth = chance.choice((0.3, 0.6, 0.9))
    choices = {
        name: chance.choice(options)
        if chance.random() < (0.9 if name in _NEARLY_ALWAYS_REDRAWN else depth)
        else old[name]
        for name, (_, options) in CHOICES.items()
    }
    if choices["date format"] == "attribute only":
        choices["date attribute"] = choices["date attribute"] or "data-ts"
    extras = tuple(name for name, (_, share) in EXTRAS.items() if chance.random() < share)
    order = tuple(chance.sample(FACTS, len(FACTS))) if chance.random() < depth else old.order
    return Layout(choices, extras, order, chance.getrandbits(32))


def perhaps_without_a_field(layout: Layout, chance: Random) -> Layout:
    return replace(layout, removed=chance.choice(REMOVABLE)) if chance.random() < 0.15 else layout
