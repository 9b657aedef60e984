"""The settings that a site's troubles suggest, so that nobody has to copy them out of the advice."""

import tomllib

from newsbeat.health import shown_incidents
from newsbeat.store import Health, Symptom
from newsbeat.urls.redaction import MASK, redacted

_OF_A_START = (Symptom.NO_LINKS, Symptom.EMPTY, Symptom.BLOCKED, Symptom.DOWN)


def suggested_lines(health: Health) -> dict[str, list[str]]:
    """By the name of a setting that is a list: what it might gain."""
    lines: dict[str, list[str]] = {}
    for each in shown_incidents(health):
        if each.symptom is Symptom.LINK_RULE and each.proposal:
            lines["links.articles"] = tomllib.loads(each.proposal)["articles"]
        elif each.symptom in _OF_A_START and not each.of_pages:
            url = each.setup.moved_to or each.setup.feed
            if url and MASK not in redacted(url):
                lines["start"] = [url]
    return lines
