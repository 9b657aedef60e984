"""What a re-extraction did or would do, as JSON. The pages show the same."""

from dataclasses import asdict

from newsbeat.records import EXTRACTED, Rule
from newsbeat.reextract.changes import KINDS
from newsbeat.reextract.site_job import Reextraction
from newsbeat.store import Store
from newsbeat.urls.redaction import redacted_values


def rule_as_json(rule: Rule) -> dict[str, object]:
    """With the keys that a site's file would have."""
    return {key: value for key, value in asdict(rule).items() if value}


def counts_of(result: Reextraction) -> dict[str, object]:
    counts = result.changes.fields
    by_field = {name: {kind: counts[name, kind] for kind in KINDS} for name in EXTRACTED}
    return {
        "read": result.read,
        "changed": result.changes.articles,
        "lost": result.changes.lost,
        "fields": {name: kinds for name, kinds in by_field.items() if any(kinds.values())},
        "pruned": result.pruned,
        "unreadable": len(set(result.unreadable)),
        "unscripted": result.unscripted,
        "rule_misses": dict(result.rule_misses),
        "notes": redacted_values(result.notes),
    }


def report_of(result: Reextraction, store: Store) -> dict[str, object]:
    """With examples, losses first. `store` gives their titles as they may be shown."""
    order = ("lost", "changed", "gained")
    examples = sorted(result.changes.examples, key=lambda each: (order.index(each.kind), EXTRACTED.index(each.field)))
    titles = {key: each.title for key, each in store.changes.load({each.article for each in examples}).items()}
    return counts_of(result) | {"examples": [asdict(each) | {"title": titles.get(each.article)} for each in examples]}
