"""Counts what re-extraction does to articles."""

from collections import Counter
from dataclasses import dataclass

from newsbeat.records import EXTRACTED, Article

KINDS = ("gained", "lost", "changed")
_MOST_EXAMPLES = 10  # for each field and kind
_FLAGS = ("paywalled", "partial")

Marks = tuple[int, ...]  # for each field a hash of its value, or 0 for none


@dataclass(frozen=True, slots=True)
class Example:
    article: str
    field: str
    kind: str
    before: object
    after: object


class Changes:
    """An article may be noted twice. It then counts once, from its first state to its last."""

    def __init__(self) -> None:
        self._marks: dict[str, tuple[Marks, Marks]] = {}
        self._examples: dict[tuple[str, str], dict[str, Example]] = {}

    def note(self, old: Article, new: Article) -> None:
        key, after = old.id or "", _marks(new)
        before = self._marks.pop(key)[0] if key in self._marks else _marks(old)
        shown = {name: each.pop(key).before for (name, _), each in self._examples.items() if key in each}
        if before != after:
            self._marks[key] = (before, after)
        for name, kind in _differences(before, after):
            if len(examples := self._examples.setdefault((name, kind), {})) < _MOST_EXAMPLES:
                examples[key] = Example(key, name, kind, shown.get(name, getattr(old, name)), getattr(new, name))

    @property
    def articles(self) -> int:
        return len(self._marks)

    @property
    def fields(self) -> Counter[tuple[str, str]]:
        """By field and kind."""
        return Counter(each for marks in self._marks.values() for each in _differences(*marks))

    @property
    def lost(self) -> int:
        """The values that are gone. A story that is no longer `partial` has lost nothing."""
        return sum(number for (name, kind), number in self.fields.items() if kind == "lost" and name not in _FLAGS)

    @property
    def examples(self) -> list[Example]:
        return [example for each in self._examples.values() for example in each.values()]


def _marks(article: Article) -> Marks:
    return tuple(hash(repr(value)) if (value := getattr(article, name)) else 0 for name in EXTRACTED)


def _differences(before: Marks, after: Marks) -> list[tuple[str, str]]:
    pairs = zip(EXTRACTED, before, after, strict=True)
    return [(name, "gained" if not old else "changed" if new else "lost") for name, old, new in pairs if old != new]
