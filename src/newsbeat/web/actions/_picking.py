"""Makes rules from a stored page of a story, with the site's other recent pages to judge them by."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import HTTPException

from newsbeat import extraction
from newsbeat.errors import DamagedPageError, UsageError
from newsbeat.records import Article, Page, Rule, is_from_pdf
from newsbeat.reextract.trial import Trial
from newsbeat.sites import rule_from
from newsbeat.store import Store
from newsbeat.web.actions.rules._sample import choose_sample
from newsbeat.web.actions.rules._site_rules import Draft, SiteRules

_MOST_OTHERS = 19
_MOST_BYTES = 1_500_000  # of the other pages
_TOO_SLOW = "Trying this rule and those near it took too long, and was stopped. The bench tries it alone."
_TOO_INTRICATE = (
    "This page is too large or too intricate to pick in. Try another story, or write a selector on the bench."
)


@dataclass(frozen=True, slots=True)
class Picking:
    """Its work is done in the trial's child process. What takes too long there raises UsageError."""

    picker: "extraction.Picker"
    others: int  # pages

    def rule_for(self, text: int | str, trial: Trial) -> "extraction.Choice":
        """`text` is the number of a text in the page, or its words."""
        try:
            choice = trial.call(extraction.Picker.pick, self.picker, text)
        except UsageError:
            raise UsageError(_TOO_INTRICATE) from None
        if choice is None:
            raise UsageError("The stored page has no such text, or no selector finds it.")
        return choice

    def view(self, rule: Rule | None, trial: Trial) -> "tuple[list[extraction.Piece], list[extraction.Choice]]":
        try:
            return trial.call(extraction.Picker.view, self.picker, rule)
        except UsageError:
            raise UsageError(_TOO_SLOW if rule else _TOO_INTRICATE) from None


def checked_rule(draft: Draft, trial: Trial) -> Rule | None:
    rule = trial.call(rule_from, draft.field, draft.keys) if "css" in draft.keys else None
    if isinstance(rule, str):
        raise UsageError(rule)
    return rule


def stories_to_pick_in(rules: SiteRules, field: str, store: Store) -> list[Article]:
    """Those that the bench shows, in its order."""
    return [each for _, each in choose_sample(rules, field, None, store).stories if not is_from_pdf(each)]


def picking_in(article: Article, field: str, stories: list[Article], rules: SiteRules, store: Store) -> Picking:
    """Raises HTTPException where the story has no web page."""
    if is_from_pdf(article):
        raise HTTPException(404, "This story was read from a PDF. Rules are for web pages.")
    if (page := store.articles.page(article.id or "", article.revision)) is None:
        raise HTTPException(404, "This page is not stored. It was pruned, or left out of a copy.")
    if not page.html:
        raise HTTPException(404, "This story has only its feed’s entry. Rules are for web pages.")
    others = _pages_of([each for each in stories if each.id != article.id][:_MOST_OTHERS], store)
    return Picking(extraction.Picker(field, [(article, page), *others], rules.site.rules), len(others))


def _pages_of(stories: list[Article], store: Store) -> list[tuple[Article, Page]]:
    pages, room = [], _MOST_BYTES
    for article in stories:
        with suppress(DamagedPageError):
            if (page := store.articles.page(article.id or "", article.revision)) and 0 < len(page.html) <= room:
                pages.append((article, page))
                room -= len(page.html)
    return pages
