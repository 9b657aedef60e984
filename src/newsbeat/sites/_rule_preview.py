"""What a rule, written as in a site's file, would give on some pages. The rule bench runs this in a child process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from newsbeat import extraction
from newsbeat.errors import MarkupError
from newsbeat.markup import parse
from newsbeat.records import Page, Rule
from newsbeat.sites.config._rules import rule_for


@dataclass(frozen=True, slots=True)
class PreviewValue:
    value: str | list[str] | None  # by the rule alone, with no fallback
    elements: int  # that its selector matches


@dataclass(frozen=True, slots=True)
class PreviewResult:
    rule: Rule
    given: list[PreviewValue]  # for each page

    @property
    def matched(self) -> bool:
        return any(each.elements for each in self.given)


def preview_rule(
    field: str, keys: Mapping[str, object], rules: extraction.Rules, pages: Sequence[Page]
) -> PreviewResult | str:
    """A string says what is wrong with the rule."""
    try:
        rule = extraction.as_rule(rule_for(field)(dict(keys)))
    except ValueError as error:
        return str(error).removeprefix('"css": ')
    rules = replace(rules, fields={**rules.fields, field: (rule,)})
    return PreviewResult(rule, [_given(page, field, rule, rules) for page in pages])


def _given(page: Page, field: str, rule: Rule, rules: extraction.Rules) -> PreviewValue:
    try:
        article = extraction.read_page(page, rules).article
    except MarkupError:
        return PreviewValue(None, 0)
    by_rule = article.sources.get(field, "").startswith("rule:")
    return PreviewValue(getattr(article, field) if by_rule else None, len(parse(page.html).css(rule.css)))
