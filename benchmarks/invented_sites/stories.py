"""What a site publishes, whatever it looks like."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from invented_sites.languages import LANGUAGES


@dataclass(frozen=True)
class Block:
    kind: str  # p, h2, blockquote or ul
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Story:
    number: int
    kind: str  # report, photo or paywalled
    title: str
    kicker: str | None
    standfirst: str | None
    blocks: tuple[Block, ...]
    authors: tuple[str, ...]
    section: str
    tags: tuple[str, ...]
    published: datetime  # in the site's zone
    updated: datetime | None
    editor: str
    desk: str
    photographer: str | None  # None: the story has no picture
    captions: tuple[str, ...]

    @property
    def path(self) -> str:
        return f"/news/{self.number}.html"


class Newsroom:
    def __init__(self, chance: Random, *, odd_pages: bool) -> None:
        self.chance, self.odd_pages = chance, odd_pages
        self.language = language = chance.choice(LANGUAGES)
        self.zone, self.name = ZoneInfo(language.zone), language.paper.format(self._place())
        order = "{0} {1}" if language.space else "{1}{0}"
        people = [order.format(given, family) for given in language.given_names for family in language.family_names]
        chance.shuffle(people)
        self.writers, self.editors = people[: chance.randint(4, 12)], people[12 : 12 + chance.randint(1, 3)]
        self.photographers, self.others = people[15:19], people[19:]
        self.has_tags, self.standfirst_share = chance.random() < 0.4, chance.choice((0, 0.5, 1))
        self.stories: list[Story] = []

    def publish(self, count: int, now: datetime) -> None:
        for age in sorted((self.chance.randint(240, 5 * 3600) for _ in range(count)), reverse=True):
            self.stories.append(self._story(now - timedelta(seconds=age), age))

    def _story(self, published: datetime, age: int) -> Story:
        chance, language = self.chance, self.language
        kind = chance.choices(("report", "photo", "paywalled"), (86, 6, 8))[0] if self.odd_pages else "report"
        writers = 0 if kind == "photo" else chance.choices((0, 1, 2, 3), (7, 68, 19, 6))[0]
        updated = published + timedelta(seconds=chance.randint(120, age - 60))
        return Story(
            number=(self.stories[-1].number if self.stories else 480_000) + chance.randint(1, 40),
            kind=kind,
            title=self._filled(chance.choice(language.titles)),
            kicker=chance.choice((language.labels["exclusive"], self._place(), None)),
            standfirst=self._prose(2) if chance.random() < self.standfirst_share else None,
            blocks=self._blocks()[: {"photo": 0, "paywalled": 1}.get(kind)],
            authors=tuple(chance.sample(self.writers, writers)),
            section=chance.choice(language.sections),
            tags=tuple(map(str.capitalize, chance.sample(language.nouns, chance.randint(0, 3) * self.has_tags))),
            published=published.astimezone(self.zone),
            updated=updated.astimezone(self.zone) if chance.random() < 0.3 else None,
            editor=chance.choice(self.editors),
            desk=chance.choice(language.desks),
            photographer=chance.choice(self.photographers) if kind == "photo" or chance.random() < 0.6 else None,
            captions=tuple(self._prose(1) for _ in range(5)),
        )

    def _blocks(self) -> tuple[Block, ...]:
        chance = self.chance
        blocks = [Block("p", (self._prose(chance.randint(2, 4)),)) for _ in range(chance.randint(4, 10))]
        extras = (
            Block("h2", (self._filled(chance.choice(self.language.titles)),)),
            Block("blockquote", (self._prose(2),)),
            Block("ul", tuple(self._prose(1) for _ in range(3))),
        )
        for extra in extras:
            if chance.random() < 0.3:
                blocks.insert(chance.randint(1, len(blocks) - 1), extra)
        return tuple(blocks)

    def _prose(self, sentences: int) -> str:
        return self.language.space.join(map(self._filled, self.chance.sample(self.language.sentences, sentences)))

    def _filled(self, pattern: str) -> str:
        slots = {
            "N": lambda: self.chance.choice(self.language.nouns),
            "P": self._place,
            "K": lambda: str(self.chance.randint(5, 480)),
            "W": lambda: self.chance.choice(self.others),
        }
        return re.sub(r"\{(\w)\}", lambda slot: slots[slot[1]](), pattern)

    def _place(self) -> str:
        return "".join(self.chance.sample(self.language.syllables, self.chance.randint(2, 3))).capitalize()
