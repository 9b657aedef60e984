"""Tries rules on the latest stored pages: the operator's for `doctor`, and a proposed one before it is learnt."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.errors import MarkupError
from newsbeat.health._observations import fetch_time, shows_its_page
from newsbeat.health._redesign import plain_stories
from newsbeat.records import Article, Fault, LayoutSignature, LearntRule, Page
from newsbeat.sites import Site
from newsbeat.store import Articles, SiteRecord, Store

_TRIED = 10  # pages
_VETTED = 200  # pages among which those are looked for that a learnt rule matches

_ALREADY_READ = "its own rule reads the newer stories, and only has to be applied to those that are stored"
_NEVER_MATCHED = "its own rule matches none of the older stories either"
_OLD_LAYOUT = "older stories keep their layout, so they do not show where the value is on the new ones"
_NEW_FEATURES = 4  # of markup, which show another layout; a page that only lacks a part has fewer
_UNLIKE = "older stories are still read rightly, and the rule that fits them matches none of the new ones"


def audit_rules(site: Site, store: Store) -> Iterator[Fault]:
    if not (site.rules.fields or site.links.articles) or site.paused:
        return
    articles = [each for each in islice(store.articles.latest(site.name), _TRIED) if shows_its_page(each)]
    if site.links.articles and articles and not any(site.links.is_article(each.url) for each in articles):
        text = f"{site.name}: [links] articles matches none of its last {len(articles)} stories."
        yield Fault(text, f"Unless that is meant, compare it with {articles[0].url}", mild=True)
    pages = [(each.id or "", page) for each in articles if (page := store.articles.page(each.id or "", each.revision))]
    if not pages:
        return
    record, sample = store.sites.get(site.name), pages[0][0][:8]
    version = replace(site, rules=replace(site.rules, learnt=record.learnt)).rules_version
    for field in _unmatched(site, [page for _, page in pages]):
        text = f'{site.name}: its "{field}" rule matches nothing on its last {len(pages)} stored pages.'
        if any(learnt.field == field for learnt in record.learnt):
            yield Fault(text, f"A learnt rule stands in. To paste it: newsbeat rules {site.name}", mild=True)
        else:  # a page was slimmed under the rules of its day, and may lack what a newer rule looks for
            untried = all(each.rules != version for each in articles)
            advice = "If it is for a part that slimming drops, wait for a new story. " * untried
            yield Fault(text, f"{advice}Look at one: newsbeat show {sample} --html")


def _unmatched(site: Site, pages: list[Page]) -> list[str]:
    missed = [name for name, rules in site.rules.fields.items() if rules]
    for page in pages:
        with suppress(MarkupError):
            again = site.rules.missed(extraction.read_page(page, site.rules).article) if missed else []
            missed = [name for name in missed if name in again]
    return missed


def wrongly_learnt(record: SiteRecord, articles: Articles) -> tuple[LearntRule, ...]:
    """The learnt rules that are tied to one story, or that find nothing but readers' comments."""
    return tuple(
        each for each in record.learnt if extraction.is_tied(each.rule) or _reads_comments(each, record.name, articles)
    )


def _reads_comments(learnt: LearntRule, site: str, articles: Articles) -> bool:
    since = takewhile(lambda each: fetch_time(each) >= learnt.since, plain_stories(articles, site))
    pages = (page for each in islice(since, _VETTED) if (page := articles.page(each.id or "", each.revision)))
    answers = (extraction.reads_comments(learnt.rule, page) for page in pages) if learnt.rule else ()
    matched = list(islice((each for each in answers if each is not None), _TRIED))
    return 2 * sum(matched) > len(matched)


def confirm_finding(
    finding: "extraction.Finding", evidence: "extraction.Evidence", signature: LayoutSignature
) -> "extraction.Finding":
    """The finding, or one that says why nothing is learnt from it.

    It was proved on older stories, which may keep their layout. `signature` is what changed on those.
    """
    if finding.verdict is extraction.Verdict.SOUND or (why := _objection(finding, evidence, signature)) is None:
        return finding
    return extraction.Finding(finding.field, extraction.Verdict.BROKEN, why=why)


def _objection(
    finding: "extraction.Finding", evidence: "extraction.Evidence", signature: LayoutSignature
) -> str | None:
    name, rules = finding.field, evidence.rules
    unchanged = all(getattr(each.known, name) in (getattr(each.today, name), None, []) for each in evidence.references)
    missed = [each for each in evidence.references if name in rules.missed(each.today)]
    # A rule that did not match these stories when they were stored has not broken on them.
    if missed and all(name in rules.missed(each.known) for each in missed):
        recent = _read_recent(evidence, rules)
        if 2 * sum(each.sources.get(name, "").startswith("rule:") for each in recent) > len(recent):
            return _ALREADY_READ
        if unchanged and signature == LayoutSignature():
            return _NEVER_MATCHED
    if finding.verdict is extraction.Verdict.REPAIRED and unchanged and evidence.recent:
        if signature == LayoutSignature() and _has_another_layout(evidence):
            return _OLD_LAYOUT
        learnt = LearntRule(name, finding.rule, min(page.fetched for _, page in evidence.recent))
        recent = _read_recent(evidence, replace(rules, learnt=(learnt,)))
        if not any(_is_read_by(learnt, each) for each in recent):
            return _UNLIKE
    return None


def _has_another_layout(evidence: "extraction.Evidence") -> bool:
    """Whether many stories since the change have markup that none of the older ones has today."""
    known = set[int]().union(*(each.new_hashes for each in evidence.references))
    new = Counter(feature for _, page in evidence.recent for feature in extraction.layout_hashes(page.html) - known)
    return sum(2 * count >= len(evidence.recent) for count in new.values()) >= _NEW_FEATURES


def _read_recent(evidence: "extraction.Evidence", rules: "extraction.Rules") -> list[Article]:
    articles = []
    for _, page in evidence.recent:
        with suppress(MarkupError):
            articles.append(extraction.read_page(page, rules).article)
    return articles


def _is_read_by(learnt: LearntRule, article: Article) -> bool:
    source = article.sources.get(learnt.field, "")
    return source.startswith("learnt:") if learnt.rule else bool(source) and not source.startswith("rule:")
