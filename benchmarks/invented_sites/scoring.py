"""Judges a run from outside, against the truth and against the same pages read with no repair."""

from dataclasses import dataclass, field

from invented_sites.grading import FIELDS, Grade, grade
from invented_sites.running import Run
from invented_sites.sites import InventedSite
from invented_sites.stories import Story
from newsbeat import Article
from newsbeat._structs import replace
from newsbeat.extraction import read_page, slim_page

RIGHT_BEFORE = 0.9  # the share of old stories on which a field must have been right
BROKEN = 0.25  # the share of new stories on which it must then fail


@dataclass
class Score:
    seed: int
    outcomes: dict[str, set[str]] = field(default_factory=dict)  # by field
    alarmed: bool = False  # a trouble or a learnt rule after any round
    extra_requests: list[int] = field(default_factory=list)
    lost: int = 0  # stories that are not in the archive
    errors: list[str] = field(default_factory=list)


class Judge:
    def __init__(self, site: InventedSite, run: Run) -> None:
        self.site, self.run, self.record = site, run, run.records[-1]
        fetched = [each for each in site.room.stories if each.path in run.served]
        self.old = [each for each in fetched if each.path in run.before]
        self.new = [each for each in fetched if run.served[each.path][0].late]
        self.control = {each.path: self._unrepaired(each) for each in self.new if site.redesign}

    def score(self) -> Score:
        run, site = self.run, self.site
        return Score(
            site.seed,
            {name: self._outcomes(name) for name in FIELDS if site.redesign},
            any(each.health.troubles or each.learnt for each in run.records),
            run.extra_requests,
            sum(each.kind == "report" and each.path not in run.after for each in site.room.stories),
            run.errors,
        )

    def grade(self, name: str, story: Story, articles: dict[str, Article]) -> Grade:
        during, _ = self.run.served[story.path]
        return grade(name, articles.get(story.path), story, self.site.new if during.late else self.site.old, during.at)

    def _outcomes(self, name: str) -> set[str]:
        was_right = self._share_right(name, self.old, self.run.before) >= RIGHT_BEFORE
        learnt, kept = any(each.field == name for each in self.record.learnt), self._archive_kept(name)
        troubled = any(each.field == name for each in self.record.health.troubles)
        if name == self.site.new.removed:
            found = {"removed": was_right, "alerted": was_right and troubled, "wrong": learnt}
        else:
            broke = was_right and self._broke(name)
            # A fallback may fill the field of a dead rule. That is no repair until a lesson takes the rule's place.
            settled = learnt and kept and not troubled
            repaired = broke and settled and self._share_right(name, self.new, self.run.after) == 1
            found = {"broke": broke, "repaired": repaired, "wrong": learnt and self._harmed(name)}
        return {outcome for outcome, holds in (found | {"rewritten": not kept}).items() if holds}

    def _broke(self, name: str) -> bool:
        missed = sum(name in self.run.settings.rules.missed(each) for each in self.control.values())
        return missed > len(self.new) / 2 or self._share_right(name, self.new, self.control) <= 1 - BROKEN

    def _harmed(self, name: str) -> bool:
        unrepaired = self.run.before | self.control
        for story in self.old + self.new:
            if article := self.run.after.get(story.path):
                now = self.grade(name, story, self.run.after)
                if now is Grade.WRONG and article.sources.get(name, "").startswith("learnt"):
                    return True
                if now is not Grade.RIGHT and self.grade(name, story, unrepaired) is Grade.RIGHT:
                    return True
        return False

    def _archive_kept(self, name: str) -> bool:
        """A value that was not right may change, as a body does when it loses the site's furniture."""
        for story in self.old:
            before, after = self.run.before[story.path], self.run.after.get(story.path)
            if after is None or after.revision != 1:
                return False
            if getattr(before, name) != getattr(after, name):
                if Grade.RIGHT is self.grade(name, story, self.run.before):
                    return False
        return True

    def _share_right(self, name: str, stories: list[Story], articles: dict[str, Article]) -> float:
        return sum(self.grade(name, each, articles) is Grade.RIGHT for each in stories) / max(len(stories), 1)

    def _unrepaired(self, story: Story) -> Article:
        (during, html), settings = self.run.served[story.path], self.run.settings
        rules = replace(settings.rules, furniture=self.record.furniture)
        page = slim_page(html.encode(), settings.start[0].rstrip("/") + story.path, during.at, None, rules)
        return read_page(page, rules).article
