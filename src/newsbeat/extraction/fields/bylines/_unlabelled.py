"""Names by the headline or under the text that only their place, their link or their neighbours make a byline."""

import re
from collections.abc import Iterator
from itertools import islice

from newsbeat.extraction._document import Document
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._east_asian import is_east_asian
from newsbeat.extraction.fields.bylines._given_names import GIVEN_NAMES
from newsbeat.extraction.fields.bylines._labels import ends_in_other_credit
from newsbeat.extraction.fields.bylines._mention import Mention, is_other_credit, mention_of, place_of, rank_of
from newsbeat.extraction.fields.bylines._name_kinds import has_a_given_name, is_a_team, is_full_name
from newsbeat.extraction.fields.bylines._pieces import Byline, links_to_a_profile, pieces_of, read_byline
from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._nearby import AT_THE_END, FAR_ABOVE
from newsbeat.extraction.page._outline import HEADINGS, Block

_IS_DATED = re.compile(r"\d(?:\d\d\d|:\d\d| min| hours?| days?)").search
_TOWN = re.compile(r"[^\W\d]+ [-–ـ] |[ء-ي]+: ").match  # as Arabic bylines begin
_WITHIN = 8  # blocks from the headline or the end
_SHORT_LINE = 60
_MOST_PIECES = 8
_OPENING = 4  # paragraphs, in which a story names those whom it is about


def unlabelled(document: Document, lines: list[Block]) -> Iterator[Mention]:
    top, start, end = document.nearby.top, document.nearby.start, document.nearby.end
    last = document.text.blocks[-1].index if document.text.blocks else end
    for line in lines:
        is_at_the_top = abs(line.index - top) <= _WITHIN
        if not (is_at_the_top or -2 <= line.index - end <= _WITHIN) or line.hints & (hint.TOPIC | hint.CRUMB):
            continue
        has_a_profile = line.linked and links_to_a_profile(line)
        # Further from the last sentence, a bare name is likelier a contact or the writer of another story.
        may_be_bare = (is_at_the_top and line.index <= start) or 0 <= line.index - last <= 1
        if not (has_a_profile or (may_be_bare and _has_words_of_a_name(line))):
            continue
        if (rank := rank_of(line, document)) is None or rank >= FAR_ABOVE:
            continue
        if not has_a_profile:
            yield from filter(None, [_bare_name(line, rank, document)])
        elif (byline := _profile_in(line)) and not is_other_credit(byline.names[0], line, document.outline):
            yield mention_of(byline, rank, "profile_link")


def _has_words_of_a_name(line: Block) -> bool:
    """A quick test, which spares most lines all further work."""
    text = line.text
    if text[-1] in "?!:。" or (text[-1] == "." and line.size > 25) or (line.size > _SHORT_LINE and not _IS_DATED(text)):
        return False
    if not GIVEN_NAMES.isdisjoint(text.lower().split()):
        return True
    words = text.split(None, 2)
    if line.linked >= 0.8 or len(words) < 2 or is_east_asian(text):  # there, many a word begins as a name does
        return False
    return bool(_IS_DATED(text)) or not (words[0][0].islower() or words[1][0].islower())


def _profile_in(line: Block) -> Byline | None:
    pieces = pieces_of(line)
    for at, piece in enumerate(pieces[:_MOST_PIECES]):
        is_own = piece.leads_to_a_profile and not (at and ends_in_other_credit(pieces[at - 1].text))
        if is_own and (byline := read_byline(pieces[at:], at_once=True)):
            return byline
    return None


def _bare_name(line: Block, rank: int, document: Document) -> Mention | None:
    """Two capitals may as well be a section or a town, so that something more must speak of a person."""
    blocks, words = document.outline.blocks, line.text.lower().replace(",", " ").split()
    beside = [each.text for each in blocks[max(0, line.index - 1) : line.index + 2] if each.size <= _SHORT_LINE]
    following = beside[-1].lower().replace(",", " ").split() if beside and beside[-1][-1] != "?" else []
    is_dated = rank < AT_THE_END and any(map(_IS_DATED, [line.text, *beside]))
    signs = {
        "beside_job": not words_for.JOBS.isdisjoint(words + following),
        "beside_avatar": is_dated and _is_beside_an_avatar(line),
        "signature": _is_a_signature(line, document),
    }
    if not any(signs.values()) and GIVEN_NAMES.isdisjoint(words) and words_for.STAFF.isdisjoint(words):
        return None
    town = _TOWN(line.text)
    if not (byline := read_byline(pieces_of(line, town.end() if town else 0), at_once=not _IS_DATED(line.text))):
        return None
    name = byline.names[0]
    is_known = has_a_given_name(name) or is_a_team(name)
    if not (is_known or (is_full_name(name) and any(signs.values()))) or _is_another_person(name, line, document):
        return None
    signs |= {
        "unlabelled": True,
        "beside_date": is_dated,
        "opens_text": signs["signature"] and rank < AT_THE_END,
        "whole_line": line.text == name,
        "other_link": byline.first.link is not None,
        "heading": line.box.tag in HEADINGS,
        "subject": _is_a_subject(name, line, document),
    }
    return Mention(byline.names, "page", {sign: 1.0 for sign, holds in signs.items() if holds} | place_of(rank))


def _is_another_person(name: str, line: Block, document: Document) -> bool:
    above = [
        each.text for each in document.outline.blocks[max(0, line.index - 2) : line.index] if each.size <= _SHORT_LINE
    ]
    is_a_contact = not words_for.CONTACTS.isdisjoint(" ".join(above).lower().replace(":", " ").split())
    return is_a_contact or is_other_credit(name, line, document.outline)


def _is_a_subject(name: str, line: Block, document: Document) -> bool:
    """A name over the headline or under a picture is often that of the person in the story."""
    surname = name.rpartition(" ")[2]
    opening = [block.text for block in document.text.blocks[:_OPENING] if block is not line]
    return any(surname in text for text in (document.headline.title or "", *opening))


def _is_beside_an_avatar(line: Block) -> bool:
    small = [box for box in islice(line.box.lineage(), 3) if box.end - box.start <= 3]
    return bool(small) and small[-1].node.css_first("[class*=avatar],img[src*=avatar]") is not None


def _is_a_signature(line: Block, document: Document) -> bool:
    """A paragraph of the text's own element, just before the text or at its end, that is set apart."""
    story = document.text.blocks
    if not story or line.box.tag != "p" or line.linked:
        return False
    if line.index == story[0].index - 1 and line.box.parent is story[0].box.parent:
        return line.stressed > 0.8 and line.text.isupper()
    is_last = 0 <= line.index - story[-1].index <= 1 and line.box.parent is story[-1].box.parent
    return is_last and (
        line.stressed > 0.8 or any("right" in (value or "") for value in line.box.node.attributes.values())
    )
