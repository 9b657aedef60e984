"""The rule bench: what a rule gives on a site's latest pages, beside today's values."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from fastapi import APIRouter, Request, Response

from newsbeat.errors import DamagedPageError, UsageError
from newsbeat.extraction import RULE_FIELDS, Rules
from newsbeat.records import Article, Page, is_from_pdf
from newsbeat.sites import PreviewResult, PreviewValue, Roster, unknown_site
from newsbeat.store import Store
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.bench._previewer import RulePreviewer

_KEYS = ("css", "without", "attribute", "match")
_OWN_KEYS = {"published": ("format", "utc"), "topics": ("plus",)}
_OUTCOMES = ("same", "changed", "gained", "lost")
_PAGES = 20
_MOST_BYTES = 8_000_000
_MOST_LISTED = 300  # sites; with more, the name is typed

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Row:
    article: Article
    today: str | list[str] | None
    given: PreviewValue | None

    @property
    def outcome(self) -> str:
        value = self.given and self.given.value
        if value and self.today:
            return "same" if value == self.today else "changed"
        return "gained" if value else "lost" if self.today else "same"


@router.get("/bench")
def bench(context: WithContext, request: Request, site: str = "", field: str = "") -> Response:
    if (field := field or "authors") not in RULE_FIELDS:
        raise UsageError(f'field "{field}" is none of {", ".join(RULE_FIELDS)}.')
    roster, keys = context.roster, _keys(request, field)
    names = roster.names
    previewer: RulePreviewer = request.app.state.previewer
    with context.store() as store:
        counts = store.articles.count()
        site = site or next((name for name in names if counts.get(name)), names[0] if names else "")
        samples, rules = _samples(site, store), _rules(site, roster, store)
    preview: PreviewResult | None = None
    problem = str(unknown_site(site, names)) if site and site not in names and not samples else None
    if samples and "css" in keys:
        try:
            preview = previewer.run(field, keys, rules, [page for _, page in samples])
        except UsageError as error:
            problem = str(error)
    rows = [
        Row(each, getattr(each, field), preview.given[at] if preview else None) for at, (each, _) in enumerate(samples)
    ]
    return render(
        request,
        "bench/bench",
        site=site,
        site_names=names if site in names and len(names) <= _MOST_LISTED else [],
        field=field,
        fields=RULE_FIELDS,
        keys=keys,
        problem=problem,
        preview=preview,
        rows=rows,
        counts={outcome: sum(row.outcome == outcome for row in rows) for outcome in _OUTCOMES},
    )


def _keys(request: Request, field: str) -> dict[str, object]:
    """Those of another field are passed over: without JavaScript, the form still sends them."""
    given = {key: request.query_params.get(key, "") for key in (*_KEYS, *_OWN_KEYS.get(field, ()))}
    return {key: value == "true" if key == "utc" else value for key, value in given.items() if value.strip()}


def _samples(site: str, store: Store) -> list[tuple[Article, Page]]:
    samples, size = [], 0
    for article in islice(store.articles.latest(site, with_imported=not any(store.articles.latest(site))), 3 * _PAGES):
        if is_from_pdf(article):  # rules are for web pages
            continue
        with suppress(DamagedPageError):
            if (page := store.articles.page(article.id or "", article.revision)) and page.html:  # not a feed's entry
                samples.append((article, page))
                size += len(page.html)
        if len(samples) == _PAGES or size > _MOST_BYTES:
            break
    return samples


def _rules(site: str, roster: Roster, store: Store) -> Rules:
    record, written = store.sites.get(site), roster.sites[site].rules if site in roster.sites else Rules()
    return replace(written, furniture=record.furniture, learnt=record.learnt)
