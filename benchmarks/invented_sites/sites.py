"""One seeded site: its stories, its layouts, and the file that its operator wrote."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from invented_sites import layouts
from invented_sites.class_names import classes
from invented_sites.grading import FIELDS, Grade, grade
from invented_sites.pages import StoryPage
from invented_sites.stories import Newsroom, Story
from newsbeat import extract
from newsbeat.extraction import Rules

# For each round: the hours since the last one, at least and at most, and the number of new stories.
BEFORE = ((0, 0, 9), (18, 40, 8), (18, 40, 8))
AFTER = ((6, 20, 8), (6, 9, 4), (6, 9, 4))
_RULED_PARTS = {"title": "title", "authors": "author", "published": "published", "topics": "section", "body": "body"}


@dataclass(frozen=True)
class Round:
    at: datetime
    stories: int
    late: bool  # after the redesign, if there is one


class InventedSite:
    def __init__(self, seed: int, *, redesign: bool) -> None:
        self.seed, self.redesign = seed, redesign
        self.chance = chance = Random(f"{seed} {redesign}")
        self.room, self.old = Newsroom(chance, odd_pages=not redesign), layouts.conventional(chance)
        if chance.random() < (0.15 if redesign else 0.5):
            self.old = layouts.redesigned(self.old, chance)
        self.new = self.old
        if redesign:
            self.new = layouts.perhaps_without_a_field(layouts.redesigned(self.old, chance), chance)
        self.zone_is_set, self.is_ruled = chance.random() < 0.8, chance.random() < 0.38
        self.rounds, at = [], datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=chance.randrange(365 * 1440))
        for number, (least, most, stories) in enumerate(BEFORE + AFTER):
            at += timedelta(minutes=chance.randint(least * 60, most * 60))
            self.rounds.append(Round(at, stories, number >= len(BEFORE)))

    def page(self, story: Story, during: Round) -> str:
        return StoryPage(story, self.new if during.late else self.old, self.room, during.at).html()

    def site_file(self, url: str) -> str:
        """Written once the first stories are out."""
        zone = f'timezone = "{self.room.zone}"\n' * self.zone_is_set
        fields = self.chance.sample(FIELDS, self.chance.randint(2, 5)) if self.is_ruled else []
        rules = "".join(f"{name} = [{json.dumps(css)}]\n" for name in fields if (css := self._selector(name)))
        return f'start = ["{url}"]\ndelay = 0\nrecheck = []\nproxy = ""\n{zone}[fields]\n{rules}'

    def _selector(self, field: str) -> str | None:
        """An operator keeps only a rule that works on the stories of the day."""
        story, part = (classes(each, self.old["classes"], self.old.build) for each in ("story", _RULED_PARTS[field]))
        css = f"[class~='{story.split()[0]}'] [class='{part}']" if part else None
        if css and self.old["classes"] != "utility":
            css = f".{story.split()[0]} .{part.split()[0]}"
        reports = (each for each in self.room.stories if each.kind == "report" and each.authors)
        return css if css and all(self._works(field, css, each) for each in reports) else None

    def _works(self, field: str, css: str, story: Story) -> bool:
        first, rules = self.rounds[0], Rules({field: (css,)}, self.room.zone if self.zone_is_set else None)
        article = extract(self.page(story, first), rules=rules, fetched=first.at)
        return not rules.missed(article) and grade(field, article, story, self.old, first.at) is Grade.RIGHT
