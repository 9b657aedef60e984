"""Checks a finding against the stories since the change. It was proved on older ones, which may keep their layout."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from newsbeat import extraction
from newsbeat.errors import MarkupError
from newsbeat.records import Article, LayoutSignature, LearntRule

_ALREADY_READ = "its own rule reads the newer stories, and only has to be applied to those that are stored"
_NEVER_MATCHED = "its own rule matches none of the older stories either"
_OLD_LAYOUT = "older stories keep their layout, so they do not show where the value is on the new ones"
_NEW_MARKS = 4  # of design, which show another layout; a page that only lacks a part has fewer
_UNLIKE = "older stories are still read rightly, and the rule that fits them matches none of the new ones"


def confirmed(
    finding: "extraction.Finding", evidence: "extraction.Evidence", signs: LayoutSignature
) -> "extraction.Finding":
    """The finding, or one that says why nothing is learnt from it. `signs` is what changed on the older stories."""
    if finding.verdict is extraction.Verdict.SOUND or (why := _objection(finding, evidence, signs)) is None:
        return finding
    return extraction.Finding(finding.field, extraction.Verdict.BROKEN, why=why)


def _objection(finding: "extraction.Finding", evidence: "extraction.Evidence", signs: LayoutSignature) -> str | None:
    name, rules = finding.field, evidence.rules
    unchanged = all(getattr(each.known, name) in (getattr(each.today, name), None, []) for each in evidence.references)
    missed = [each for each in evidence.references if name in rules.missed(each.today)]
    # A rule that did not match these stories when they were stored has not broken on them.
    if missed and all(name in rules.missed(each.known) for each in missed):
        recent = _read_recent(evidence, rules)
        if 2 * sum(each.sources.get(name, "").startswith("rule:") for each in recent) > len(recent):
            return _ALREADY_READ
        if unchanged and signs == LayoutSignature():
            return _NEVER_MATCHED
    if finding.verdict is extraction.Verdict.REPAIRED and unchanged and evidence.recent:
        if signs == LayoutSignature() and _has_another_layout(evidence):
            return _OLD_LAYOUT
        lesson = LearntRule(name, finding.rule, min(page.fetched for _, page in evidence.recent))
        recent = _read_recent(evidence, replace(rules, learnt=(lesson,)))
        if not any(_is_read_by(lesson, each) for each in recent):
            return _UNLIKE
    return None


def _has_another_layout(evidence: "extraction.Evidence") -> bool:
    """Whether many stories since the change have markup that none of the older ones has today."""
    known = set[int]().union(*(each.new_marks for each in evidence.references))
    new = Counter(mark for _, page in evidence.recent for mark in extraction.marks_of_design(page.html) - known)
    return sum(2 * count >= len(evidence.recent) for count in new.values()) >= _NEW_MARKS


def _read_recent(evidence: "extraction.Evidence", rules: "extraction.Rules") -> list[Article]:
    articles = []
    for _, page in evidence.recent:
        with suppress(MarkupError):
            articles.append(extraction.read_page(page, rules).article)
    return articles


def _is_read_by(lesson: LearntRule, article: Article) -> bool:
    source = article.sources.get(lesson.field, "")
    return source.startswith("learnt:") if lesson.rule else bool(source) and not source.startswith("rule:")
