"""The rule bench: what re-extraction would make of a site's stories with the rule in hand."""

from itertools import islice

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.datastructures import ImmutableMultiDict

from newsbeat.errors import UsageError
from newsbeat.extraction import RULE_FIELDS, as_rule
from newsbeat.store import LARGEST_POSITION, Store
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions.rules._preview import Previewer, Row
from newsbeat.web.actions.rules._report import counts_of, rule_as_json
from newsbeat.web.actions.rules._sample import choose_sample
from newsbeat.web.actions.rules._site_rules import Draft, SiteRules, check_field, site_rules
from newsbeat.web.pages._rendering import render

Given = ImmutableMultiDict[str, str]

_KEYS = ("css", "without", "attribute", "match")
_OWN_KEYS = {"published": ("format", "utc"), "topics": ("plus",)}
_MOST_LISTED = 300  # sites; with more, the name is typed
_MOST_LOOKED_AT = 30  # sites, for one with stories to begin with

router = APIRouter()


@router.get("/bench")
def bench(context: WithContext, request: Request) -> Response:
    return bench_page(request, context, request.query_params)


def bench_page(request: Request, context: Context, given: Given, refusal: str = "", status: int = 200) -> Response:
    """`refusal` says why the rule in `given` was not applied."""
    roster, field = context.roster, given.get("field", "")
    with context.store() as store:
        asked = store.articles.get(given.get("article", ""))
        name = given.get("site", "").strip() or (asked and asked.site) or _first_site(context, store)
        page: dict[str, object] = dict.fromkeys(("rules", "preview", "problem"))
        try:
            rules = site_rules(name, context, store) if name else None
        except HTTPException as error:
            rules, page["problem"] = None, error.detail
        check_field(field := field or _troubled_field(rules))
        keys, drop = _in_hand(given, field, rules, context)
        asked = asked if asked and asked.site == name else None
        if rules:
            sample = choose_sample(rules, field, asked, store)
            drop &= frozenset(range(len(rules.present(field))))
            page |= {
                "rules": rules,
                "sample": sample,
                "rows": [Row(group, it, it, field) for group, it in sample.stories],
            }
            if "css" in keys or drop:
                previewer: Previewer = request.app.state.previewer
                try:
                    draft = Draft(field, keys if "css" in keys else {}, drop)
                    preview = previewer.run(rules, draft, sample, store, is_owner=visitor_of(request).is_owner)
                    page |= {"preview": preview, "rows": preview.rows, "report": counts_of(preview.result)}
                except UsageError as error:
                    page["problem"] = str(error)
    is_listed = name in roster.sites or name in roster.broken
    return render(
        request,
        "bench/bench",
        status,
        **page,
        site=name,
        site_names=roster.names if is_listed and len(roster.sites) + len(roster.broken) <= _MOST_LISTED else [],
        field=field,
        fields=RULE_FIELDS,
        keys={key: "true" if value is True else value for key, value in keys.items()},
        drop=sorted(drop),
        article=asked.id if asked else "",
        refusal=refusal,
    )


def keys_in(given: Given, field: str) -> dict[str, object]:
    """Those of another field are passed over: without JavaScript, the form still sends them."""
    typed = {key: given.get(key, "") for key in (*_KEYS, *_OWN_KEYS.get(field, ()))}
    return {key: value == "true" if key == "utc" else value for key, value in typed.items() if value.strip()}


def drop_in(given: Given) -> frozenset[int]:
    return frozenset(int(each) for each in given.getlist("drop") if each.isdecimal() and len(each) < 6)


def _in_hand(
    given: Given, field: str, rules: SiteRules | None, context: Context
) -> tuple[dict[str, object], frozenset[int]]:
    """The bench starts from the present rule. On the way to another site or field, only what was typed comes along."""
    keys, present = keys_in(given, field), rules.present(field) if rules else ()
    first = rule_as_json(present[0]) if present else {}
    former_field, _, former_site = given.get("of", "").partition(":")
    if not former_field or (rules and (former_field, former_site) == (field, rules.site.name)):
        return keys if keys or "css" in given else first, drop_in(given)
    former = context.roster.sites.get(former_site)
    offered = former.rules.fields.get(former_field, ())[:1] if former else ()
    is_typed = "css" in keys and all(rule_as_json(as_rule(each)) != keys for each in offered)
    return keys if is_typed else first, frozenset()


def _troubled_field(rules: SiteRules | None) -> str:
    troubled = {each.field for each in rules.record.health.troubles} if rules else set()
    return next((field for field in RULE_FIELDS if field in troubled), "authors")


def _first_site(context: Context, store: Store) -> str:
    names = list(islice(context.roster.sites or context.roster.broken, _MOST_LOOKED_AT))
    stocked = (name for name in names if any(store.articles.passages(name, with_imported=True)))
    return next(stocked, None) or next(iter(names), None) or _latest_site(store)


def _latest_site(store: Store) -> str:
    """In a home whose stories were all imported."""
    return next((each.site or "" for _, each in store.changes.latest(LARGEST_POSITION, (), 1) if each), "")
