"""Chooses the story's title among the page's headings and the claims of its metadata, and finds where it is shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.page._outline import Block, Outline
from newsbeat.extraction.page._text import key_of, word_count
from newsbeat.extraction.title._claims import NAME_WORDS, Claim, parts_of
from newsbeat.extraction.title._headings import AGREES, headings_in, undisputed_heading

RANKER = Ranker("title")
OVERRULED = "overruled by the newsroom"

_SLUG_WORDS = re.compile(r"[^\W\d_][^\W\d_A-Z]{3,}").findall
_SHORTNESS = {1: 1.0, 2: 1.0, 3: 0.5}  # by the number of words
_DOTS = ("…", "...")
_LONG = 25  # words
_SHORT_NAME, _SHORT_KICKER = 5, 4  # letters
_LONGEST_ADDRESS = 500


@dataclass(frozen=True, slots=True)
class Headline:
    title: str | None
    source: str
    block: Block | None


def find_headline(outline: Outline, claims: Sequence[Claim], site_names: set[str], url: str) -> Headline:
    """Where a claim wins, the likeliest heading still marks the story's place."""
    if heading := undisputed_heading(outline, claims):
        return Headline(heading.text, "page", heading)
    found = candidates(outline, claims, site_names, url)
    if (best := RANKER.best(found)) is None:
        return Headline(None, "page", None)
    if best.value.block is not None:
        return best.value
    places = [each for each in found if "h1" in each.evidence or each.evidence.get("agreement", 0) >= AGREES]
    place = RANKER.best(replace(each, evidence={**each.evidence, OVERRULED: 0}) for each in places)
    return replace(best.value, block=place.value.block if place else None)


def candidates(outline: Outline, claims: Sequence[Claim], site_names: set[str], url: str) -> list[Candidate[Headline]]:
    titles = [
        (each.key, Headline(each.text, "page", each.block), each.evidence)
        for each in headings_in(outline, claims, site_names)
    ]
    shown = {key for key, _, _ in titles}
    for claim in {claim.key: claim for claim in reversed(claims)}.values():
        titles.append((claim.key, Headline(claim.title, claim.source, None), _doubts(claim, shown)))
    keys, aside = {key for key, _, _ in titles}, _only_beside_the_story([(key, signs) for key, _, signs in titles])
    slug = _slug_words(url) if len(keys) > 1 else []
    wordings: dict[str, dict[str, float]] = {}
    found = []
    for key, headline, evidence in titles:
        if key not in wordings:
            wordings[key] = _support(key, claims, keys, slug) | _form(
                headline.title or "", key, claims, keys, site_names
            )
            wordings[key] |= {"for search engines": 1} if key in aside else {}
        overruled = {OVERRULED: 1.0} if claims and _is_overruled(key, evidence, claims, site_names) else {}
        found.append(Candidate(headline, headline.source, {"title": 1, **evidence, **wordings[key], **overruled}))
    return found


def _only_beside_the_story(titles: list[tuple[str, dict[str, float]]]) -> set[str]:
    """The keys of an <h1> in the breadcrumbs or the like, where the story opens with another claimed heading."""
    opening = {
        key
        for key, signs in titles
        if signs.get("agreement") == 1 and {"h2", "above text"} <= signs.keys() and "beside the story" not in signs
    }
    return {key for key, signs in titles if opening and {"h1", "beside the story"} <= signs.keys()} - opening


def _doubts(claim: Claim, shown: set[str]) -> dict[str, float]:
    """A <title> often holds the names of the site and the section, and sometimes nothing else."""
    is_window = claim.source == "title" and claim.key not in shown
    signs = {
        "in parts": len(parts_of(claim.title)) > 1 or (is_window and key_of(claim.title.partition(": ")[2]) in shown),
        "only a name": is_window and word_count(claim.title) <= NAME_WORDS,
    }
    return {name: amount for name, amount in signs.items() if amount}


def _slug_words(url: str) -> list[str]:
    segments = reversed(unquote(url[:_LONGEST_ADDRESS]).partition("?")[0].split("/")[3:])
    return [word.casefold() for word in max(map(_SLUG_WORDS, segments), key=len, default=[])]


def _support(key: str, claims: Sequence[Claim], keys: set[str], slug: list[str]) -> dict[str, float]:
    """Who says so."""
    evidence: dict[str, float] = {}
    for claim in claims:
        if key == claim.key:
            evidence[f"said by {claim.source}"] = 1
        elif key in claim.runs:
            is_lesser = any(len(other) > len(key) and key not in other for other in keys & claim.runs.keys())
            evidence["lesser part of a claim" if is_lesser else "part of a claim"] = 1
        elif claim.key.endswith(key) and key == key_of(claim.title.partition(": ")[2]):
            evidence["after a claim's colon"] = 1
    if len(slug) > 1:
        evidence["in the address"] = sum([word in key for word in slug]) / len(slug)
    return evidence


def _form(title: str, key: str, claims: Sequence[Claim], keys: set[str], site_names: set[str]) -> dict[str, float]:
    words, first = word_count(title), claims[0].key if claims else ""
    names = tuple(name for name in site_names if len(name) > _SHORT_NAME)
    signs = {
        "short": _SHORTNESS.get(words, 0),
        "long": words > _LONG,
        "with the site's name": key.startswith(names) or key.endswith(names),
        "with a kicker": _SHORT_KICKER < len(key) - len(first) < len(first) and key.endswith(first),
        "cut off": title.endswith(_DOTS) and any(other != key and other.startswith(key) for other in keys),
    }
    return {name: amount for name, amount in signs.items() if amount}


def _is_overruled(key: str, evidence: dict[str, float], claims: Sequence[Claim], site_names: set[str]) -> bool:
    """A newsroom words its og:title as a whole headline, to stand without the page's kicker and standfirst."""
    first, said = claims[0], {claim.source: claim.key for claim in claims}
    may_be_a_name = word_count(first.title) <= NAME_WORDS and not (
        first.key == said.get("json-ld") and key in first.key
    )
    if not first.is_of_news or key in first.runs or may_be_a_name or first.title.endswith(_DOTS):
        return False
    if first.key.removeprefix(key) in site_names:
        return False  # the site's name follows with no mark between them
    if key.endswith(first.key):
        return True
    if key == said.get("json-ld"):
        # The software repeats one title, and the other was written on purpose.
        return key == said.get("title") and key not in first.key and 2 * len(first.key) > len(key)
    if key in first.key or first.key == said.get("json-ld") == said.get("title"):
        return True
    return "h1" not in evidence or "unrelated" in evidence
