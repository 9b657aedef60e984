"""The field and the rule that are being tried. They go along in each link between the bench and a site's stories."""

from dataclasses import fields

from fastapi import Request

from newsbeat.records import Rule

_PARAMETERS = ("field", *(each.name for each in fields(Rule)))


def rule_in_hand(request: Request) -> dict[str, str]:
    return {name: value for name in _PARAMETERS if (value := request.query_params.get(name, "")).strip()}
