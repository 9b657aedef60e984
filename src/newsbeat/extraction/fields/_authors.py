"""Who wrote the story: every list of names that the page offers, with its evidence, and the choice among them."""

from collections.abc import Iterable, Iterator
from typing import Any

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.fields._names import has_a_given_name, is_full_name, is_publisher, names_in
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._labels import IS_A_LABEL
from newsbeat.extraction.fields.bylines._mentions import (
    Mention,
    announced,
    in_the_text,
    is_other_credit,
    marked,
    unlabelled,
)
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._jsonld import name_of, types_of
from newsbeat.extraction.page._text import key_of

__all__ = ["RANKER", "authors", "candidates", "is_other_credit"]

RANKER = Ranker("authors")

# These are written for each story. The plain "author" tag often names the site's owner on every page.
_STORY_TAGS = ("article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl",
               "citation_author", "cxenseparse:author", "og:article:author", "dable:author", "authors")  # fmt: skip
_PLACE = {"near_headline", "near_end", "profile_link"}
_MOST_BYLINES = 100


def authors(document: Document) -> Found[list[str]] | None:
    best = RANKER.best(candidates(document))
    return Found(best.value, best.source) if best else None


def candidates(document: Document) -> list[Candidate[list[str]]]:
    """One for each set of names. It has the spelling and the source of its first mention, and the evidence of all."""
    around = document.text.survey.around
    lines = [(rank, line) for rank, line in document.nearby.lines if not around[line.box] & hint.CAPTION]
    found: dict[frozenset[str], Mention] = {}
    for mentions in (_stated(document), announced(document, lines), marked(document), in_the_text(document)):
        _merge(found, mentions, document)
    credited = set(found)
    for mention in unlabelled(document, lines):
        if frozenset(map(_key, mention.names)) in credited:  # then it is no matter how much the line is like a byline
            mention = mention._replace(evidence={name: mention.evidence[name] for name in _PLACE & {*mention.evidence}})
        _merge(found, [mention], document)
    shown = " ".join([line.text for _, line in lines]).lower() if found else ""
    for keys, mention in found.items():
        mention.evidence.update(_of_the_names(mention, shown, document))
        mention.evidence.update(_beside_the_others(keys, found))
    return [Candidate(*mention) for mention in found.values()]


def _merge(found: dict[frozenset[str], Mention], mentions: Iterable[Mention], document: Document) -> None:
    for names, source, evidence in mentions:
        own = {_key(name): name for name in names if not _is_the_publisher(name, document)}
        if len(own) > 1 and any(map(is_full_name, own.values())):
            own = {key: name for key, name in own.items() if not _is_an_organisation(name)}
        if not own:
            continue
        known = found.setdefault(frozenset(own), Mention(list(own.values()), source, {})).evidence
        for name, amount in evidence.items():
            known[name] = max(amount, known.get(name, 0))


def _key(name: str) -> str:
    first, _, rest = name.partition(" ")
    return _key(rest) if rest and first.lower().rstrip(".") in words_for.HONORIFICS else key_of(name)


def _is_the_publisher(name: str, document: Document) -> bool:
    """A person is an author even on a site that bears their name, and so is a team that signs as one."""
    if not is_publisher(name, document.site_names):
        return False
    return not (_is_a_team(name) or (has_a_given_name(name) and is_full_name(name)))


def _is_a_team(name: str) -> bool:
    return not words_for.STAFF.isdisjoint(name.lower().replace("-", " ").split())


def _is_an_organisation(name: str) -> bool:
    lower = name.lower()
    return lower in words_for.AGENCIES or not words_for.ORGANISATIONS.isdisjoint(lower.split())


def _stated(document: Document) -> Iterator[Mention]:
    """In the metadata and the feed."""
    data, meta = document.data, document.meta
    if people := (data.values("author") or data.values("creator"))[:_MOST_BYLINES]:
        yield Mention(_read(list(map(name_of, people))), "json-ld", {"json_ld": 1} | _of_the_type(people[0]))
    elif people := data.values("author", pages=True)[:_MOST_BYLINES] or data.of_type("Person")[:1]:
        yield Mention(_read(list(map(name_of, people))), "json-ld", {"json_ld_of_page": 1})
    for tag in ("author", *_STORY_TAGS):
        if values := meta.all(tag):
            yield Mention(_read(values), f"meta:{tag}", {"author_tag" if tag == "author" else "story_tag": 1})
    for label, tag in (("twitter:label1", "twitter:data1"), ("twitter:label2", "twitter:data2")):
        if IS_A_LABEL(meta.get(label)):
            yield Mention(_read(meta.all(tag)), f"meta:{tag}", {"story_tag": 1})
    if document.entry:
        yield Mention(_read(list(document.entry.authors)), "feed", {"feed": 1})


def _of_the_type(author: Any) -> dict[str, float]:
    kinds = types_of(author) if isinstance(author, dict) else []
    return {"json_ld_person": 1} if "Person" in kinds else {"json_ld_organisation": 1} if kinds else {}


def _read(bylines: list[str]) -> list[str]:
    return [name for byline in bylines[:_MOST_BYLINES] for name in names_in(byline, set())]


def _of_the_names(mention: Mention, shown: str, document: Document) -> dict[str, float]:
    first = mention.names[0]
    signs = {
        "candidate": True,
        "full_name": any(map(is_full_name, mention.names)),
        "given_name": any(map(has_a_given_name, mention.names)),
        "shown": mention.source != "page" and first.lower() in shown,
        "in_title": first.lower() in (document.headline.title or "").lower(),
        "team": _is_a_team(first),
        "names_the_site": is_publisher(first, document.site_names),
    }
    return {name: 1 for name, holds in signs.items() if holds}


def _has_more_people(longer: Mention, shorter: Mention) -> bool:
    """Metadata often has room for the first author alone. But what follows a name in a byline may be a job."""
    if longer.source != "page":
        return True
    is_a_byline = "near_headline" in longer.evidence and not longer.evidence.keys().isdisjoint(
        ("label", "profile_link")
    )
    added = [name for name in longer.names if name not in shorter.names]
    return is_a_byline and ("profile_link" in longer.evidence or all(map(is_full_name, added)))


def _beside_the_others(keys: frozenset[str], found: dict[frozenset[str], Mention]) -> dict[str, float]:
    own, signs = found[keys], dict[str, float]()
    for other_keys, other in found.items():
        if other_keys > keys and _has_more_people(other, own):
            signs["lacks_names"] = 1
        elif other_keys < keys and _has_more_people(own, other):
            signs["adds_names"] = 1
        elif own.source != "page" and "shown" not in own.evidence and other_keys.isdisjoint(keys):
            if "label" in other.evidence and "near_headline" in other.evidence and is_full_name(other.names[0]):
                signs["against_byline"] = 1
    return signs
