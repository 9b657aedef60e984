"""Who wrote the story: every list of names that the page offers, with its evidence, and the choice among them."""

from collections.abc import Iterable

from newsbeat.extraction._document import Document, Found
from newsbeat.extraction._ranking import Candidate, Ranker
from newsbeat.extraction.fields._names import is_publisher
from newsbeat.extraction.fields._site_wide import own_authors
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._in_metadata import stated
from newsbeat.extraction.fields.bylines._in_the_text import closing_note, credits, opening_byline
from newsbeat.extraction.fields.bylines._mention import Mention, lines_at_the_end, lines_at_the_top
from newsbeat.extraction.fields.bylines._name_kinds import has_a_given_name, is_a_team, is_an_organisation, is_full_name
from newsbeat.extraction.fields.bylines._on_the_page import announced, announced_elsewhere, confirming, marked
from newsbeat.extraction.fields.bylines._unlabelled import unlabelled
from newsbeat.extraction.page._text import key_of

RANKER = Ranker("authors")

_OF_ANY_LINE = ("near_headline", "near_end", "profile_link")  # the rest says only how much a line is like a byline
_MOST_CANDIDATES = 30
_MOST_NAMES = 200

_Mentions = dict[frozenset[str], Mention]  # by the keys of their names


def authors(document: Document) -> Found[list[str]] | None:
    best = next(iter(own_authors(RANKER.viable(candidates(document)), document)), None)
    return Found(best.value, best.source) if best else None


def candidates(document: Document) -> list[Candidate[list[str]]]:
    """One for each set of names. It has the spelling and the source of its first mention, and the evidence of all."""
    found = _gathered(document)
    title = (document.headline.title or "").lower()
    for keys, mention in found.items():
        mention.evidence.update(_of_the_names(mention.names, title, document.site_names))
        mention.evidence.update(_beside_the_others(keys, found))
    return [Candidate(*mention) for mention in found.values()]


def _gathered(document: Document) -> _Mentions:
    """The search widens only while what it might find could still win."""
    found: _Mentions = {}
    top = lines_at_the_top(document)
    _merge(found, stated(document), document)
    people = [mention for mention in found.values() if is_full_name(mention.names[0])]
    _merge(found, opening_byline(document), document)
    _merge(found, credits(document), document)
    if people and (shown := confirming(max(people, key=lambda each: len(each.names)), top, document)):
        _merge(found, [shown], document)
        return found
    is_stated = any("author_tag" not in each.evidence for each in people)  # for this story, and not for the site
    _merge(found, announced(document, top), document)
    if not _has_a_byline(found):
        _merge(found, marked(document, only_at_the_top=is_stated), document)
    if not _has_a_byline(found) and not is_stated:
        end = lines_at_the_end(document)
        _merge(found, announced(document, end), document)
        if not any("label" in each.evidence and is_full_name(each.names[0]) for each in found.values()):
            _merge(found, closing_note(document), document)
            _merge(found, unlabelled(document, top + end), document)
    if not found:
        _merge(found, announced_elsewhere(document), document)
    return found


def _has_a_byline(found: _Mentions) -> bool:
    return any("near_headline" in each.evidence and is_full_name(each.names[0]) for each in found.values())


def _merge(found: _Mentions, mentions: Iterable[Mention], document: Document) -> None:
    for names, source, evidence in mentions:
        own = _writers_among(names, document.site_names)
        if known := found.get(keys := frozenset(own)):
            is_extra = "unlabelled" in evidence and "unlabelled" not in known.evidence
            for name, amount in evidence.items():
                if not is_extra or name in _OF_ANY_LINE:
                    known.evidence[name] = max(amount, known.evidence.get(name, 0))
            if _is_spelt_better(names[0], known.names[0]):
                found[keys] = Mention(list(own.values()), source, known.evidence)
        elif own and len(found) < _MOST_CANDIDATES:
            found[keys] = Mention(list(own.values()), source, evidence)


def _writers_among(names: list[str], site_names: set[str]) -> dict[str, str]:
    """By their keys. What follows the publisher's name may be its town."""
    own: dict[str, str] = {}
    is_after_publisher = False
    for name in names[:_MOST_NAMES]:
        if _is_the_publisher(name, site_names):
            is_after_publisher = True
        elif not is_after_publisher or is_full_name(name) or name.lower() in words_for.AGENCIES:
            name = _without_publisher(name, site_names) if name.count(" ") > 1 else name
            own.setdefault(_key(name), name)
    if len(own) > 1:  # the metadata may list the site's owner too
        return {key: name for key, name in own.items() if words_for.LEGAL_FORMS.isdisjoint(name.lower().split())}
    return own


def _without_publisher(name: str, site_names: set[str]) -> str:
    """As in "Wren Quill The Gazette". A site may also bear its writer's surname."""
    words = name.split()
    for count in range(2, len(words)) if has_a_given_name(name) else ():
        person, rest = " ".join(words[:count]), " ".join(words[count:])
        if is_publisher(rest, site_names) and (is_an_organisation(rest) or " " in rest) and is_full_name(person):
            return person
    return name


def _is_spelt_better(name: str, known: str) -> bool:
    """Metadata may have an account, such as "wren.quill", where the page has the name."""
    return name != known and is_full_name(name) and not is_full_name(known)


def _key(name: str) -> str:
    first, _, rest = name.partition(" ")
    return _key(rest) if rest and first.lower().rstrip(".") in words_for.HONORIFICS else key_of(name)


def _is_the_publisher(name: str, site_names: set[str]) -> bool:
    """A person is an author even on a site that bears their name, and so is a team that signs as one."""
    return is_publisher(name, site_names) and not (is_a_team(name) or (has_a_given_name(name) and is_full_name(name)))


def _of_the_names(names: list[str], title: str, site_names: set[str]) -> dict[str, float]:
    signs = {
        "candidate": True,
        "full_name": any(map(is_full_name, names)),
        "given_name": any(map(has_a_given_name, names)),
        "wordy": max(0, sum([word[0].isupper() for word in names[0].split()]) - 3),
        "in_title": " " in names[0] and names[0].lower() in title,
        "team": is_a_team(names[0]),
        "names_the_site": key_of(names[0]) in site_names,
    }
    return {name: float(amount) for name, amount in signs.items() if amount}


def _beside_the_others(keys: frozenset[str], found: _Mentions) -> dict[str, float]:
    own, signs = found[keys], dict[str, float]()
    for other_keys, other in found.items():
        if other is own:
            continue
        if _says_more(other, own, other_keys > keys):
            signs["says_less"] = 1
        elif _says_more(own, other, keys > other_keys):
            signs["says_more"] = 1
        elif other_keys.isdisjoint(keys) and is_full_name(other.names[0]):
            is_shown = not own.evidence.keys().isdisjoint(_OF_ANY_LINE)
            if _overrules(other, own):
                signs["against_text"] = 1
            elif own.source != "page" and not is_shown and _is_a_plain_byline(other):
                signs["against_byline"] = 1
            elif "json_ld" in other.evidence and _is_an_account(own.names[0]):
                signs["account"] = 1  # likely that person's own
    return signs


def _is_an_account(name: str) -> bool:
    return " " not in name and not is_full_name(name) and not is_an_organisation(name)


def _overrules(one: Mention, other: Mention) -> bool:
    """The text's own byline does. Without a label it may be a subheading, and overrules only an account."""
    is_sure = "unlabelled" not in one.evidence or not is_full_name(other.names[0])
    return "opens_text" in one.evidence and "opens_text" not in other.evidence and is_sure


def _is_a_plain_byline(mention: Mention) -> bool:
    signs = mention.evidence
    return "near_headline" in signs and ("label" in signs or ("class" in signs and "profile_link" in signs))


def _says_more(longer: Mention, shorter: Mention, has_all_its_names: bool) -> bool:
    """Metadata often has room for the first author alone, or for a first name. But a job may follow a name."""
    if not has_all_its_names:
        is_a_first_name = len(shorter.names) == 1 and longer.names[0].startswith(shorter.names[0] + " ")
        return is_a_first_name and " " not in shorter.names[0] and is_full_name(longer.names[0])
    added = [name for name in longer.names if name not in shorter.names]
    return longer.source != "page" or (_is_a_plain_byline(longer) and all(map(is_full_name, added)))
