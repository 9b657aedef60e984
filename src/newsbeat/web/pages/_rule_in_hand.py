"""The field and the rule that are being tried. They go along in each link between the bench and a site's stories."""

from dataclasses import fields

from fastapi import Request

from newsbeat.records import Rule

_PARAMETERS = ("field", *(each.name for each in fields(Rule)))


def rule_in_hand(request: Request) -> dict[str, str | list[str]]:
    """With `drop`, which says what present rules are to go."""
    given = request.query_params
    in_hand = {name: value for name in _PARAMETERS if (value := given.get(name, "")).strip()}
    return {**in_hand, "drop": given.getlist("drop")}
