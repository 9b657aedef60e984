"""Reads a byline along its elements, whose edges tell a name from the job, the date or the button beside it."""

import re
from typing import NamedTuple

from newsbeat.extraction.fields._names import names_in
from newsbeat.extraction.fields.bylines import _words as words_for
from newsbeat.extraction.fields.bylines._labels import ANNOUNCED, is_a_label, other_credit_in
from newsbeat.extraction.fields.bylines._name_kinds import has_a_given_name, is_full_name
from newsbeat.extraction.page._nearby import links_in
from newsbeat.extraction.page._outline import Block
from newsbeat.extraction.page._text import printable
from newsbeat.markup import Node

_SILENT = frozenset({"script", "style", "template", "svg", "button", "select", "noscript", "img", "iframe", "-comment"})
_IS_PROFILE = re.compile(
    r"[/?&](?:author|autor|auteur|profil|perfil|staff|people|person|writer|journalist|reporter|contributor|columnist|"
    r"yazar|firma|redakt|redact|user|member|by/|bio|@)"
).search
_IS_ACCOUNT_PAGE = re.compile(r"log-?in|sign-?(?:in|up)|regist|subscri|settings|authori[sz]").search
_IS_TOPIC = re.compile(r"[/?](?:tags?|topics?|cat\w*|kategor\w+|section|rubri\w+)[/=]").search
_IS_NAME_CLASS = re.compile(r"name|\bfn\b", re.I).search
_IS_SURNAME_CLASS = re.compile(r"(?:family|last|sur)[-_]?name", re.I).search
_COMMAS = (",", "&", ";", "、", "，", "،", "/", "・")
_MOST_PIECES = 40
_MOST_NODES = 400
_MOST_TRIES = 4
_SENTENCE = 80
_LONGEST_PIECE = 300


class Piece(NamedTuple):
    """The text of one text node."""

    text: str
    element: Node
    link: Node | None

    @property
    def address(self) -> str:
        return (self.link.attrs.get("href") or "") if self.link else ""

    @property
    def leads_to_a_profile(self) -> bool:
        return self.link is not None and _is_a_profile(self.link)

    @property
    def is_marked_as_a_name(self) -> bool:
        attributes = self.element.attributes
        return attributes.get("itemprop") == "name" or bool(_IS_NAME_CLASS(attributes.get("class") or ""))


class Byline(NamedTuple):
    names: list[str]
    first: Piece  # where the first name stands


def links_to_a_profile(line: Block) -> int:
    """How many of its links do."""
    return sum(map(_is_a_profile, links_in(line)))


def _is_a_profile(link: Node) -> bool:
    attributes = link.attributes
    address = (attributes.get("href") or "")[:_LONGEST_PIECE].lower()
    return "author" in (attributes.get("rel") or "") or bool(_IS_PROFILE(address) and not _IS_ACCOUNT_PAGE(address))


def pieces_in(root: Node) -> list[Piece]:
    pieces: list[Piece] = []
    holders: list[tuple[Node, Node | None]] = []
    holder, link, node = root, root if root.tag == "a" else None, root.first_child
    for _ in range(_MOST_NODES):
        if node is None:
            if not holders:
                break
            node = holder
            holder, link = holders.pop()
        elif (text := node.text_content) is not None:
            if not text.isspace() and (text := printable(" ".join(text[: 10 * _LONGEST_PIECE].split()))):
                pieces.append(Piece(text[:_LONGEST_PIECE], holder, link))
                if len(pieces) >= _MOST_PIECES:
                    break
        elif (tag := node.tag) == "meta":
            if node.attrs.get("itemprop") == "name" and (text := (node.attrs.get("content") or "").strip()):
                pieces.append(Piece(printable(text[:_LONGEST_PIECE]), node, link))
        elif tag not in _SILENT:
            holders.append((holder, link))
            holder, link, node = node, node if tag == "a" else link, node.first_child
            continue
        node = node.next
    return pieces


def pieces_of(line: Block, start: int = 0) -> list[Piece]:
    """Those that make up a line, from the character `start` on."""
    text, at, found = line.text, 0, list[Piece]()
    for piece in pieces_in(line.box.node):
        if not text.startswith(piece.text, at):
            if line.box.end - line.box.start == 1:
                continue  # hidden
            at, found = 0, []  # another line of the same box
            if not text.startswith(piece.text):
                continue
        end = at + len(piece.text)
        if end > start:
            found.append(piece if at >= start else piece._replace(text=text[start:end]))
        if end == len(text):
            return found
        at = end + (text[end] == " ")
    return [Piece(text[start:], line.box.node, None)]


def read_byline(pieces: list[Piece], *, at_once: bool = False) -> Byline | None:
    """The first names among the pieces. With `at_once`, nothing but a label may stand before them."""
    tries = 1 if at_once else _MOST_TRIES
    for at, piece in enumerate(pieces):
        text = piece.text
        if len(text) < 2 and not text.isupper():
            continue
        if is_a_label(text) or text.lower() in words_for.JOBS:
            continue
        if piece.element.tag != "time" and not (piece.link and _IS_TOPIC(piece.address) and not at_once):
            # An account has no capital. It is told from "by far" or "von heute" by its markup.
            is_account = " " not in text and (piece.leads_to_a_profile or piece.is_marked_as_a_name)
            names = names_in(_list_from(pieces, at), set(), strict=not is_account)
            if not names and text.islower() and text.count(" ") == 1 and piece.leads_to_a_profile:
                names = names_in(text, set())
            if names:
                return Byline(names, piece)
        if not (tries := tries - 1) or other_credit_in(text):
            break
    return None


def _list_from(pieces: list[Piece], start: int) -> str:
    """The text of one piece, and of those that carry on its name or its list of names."""
    first = last = pieces[start]
    text, is_joined = first.text, _ends_in_a_joint(first.text)
    for piece in pieces[start + 1 :]:
        if len(piece.text) > _SENTENCE and not (is_joined or _begins_with_a_joint(piece.text)):
            break  # a biography
        if piece.link is not None and piece.link is last.link and len(piece.text) == 1 and piece.text.islower():
            text += piece.text  # a link's last letter, which is styled apart
            continue
        if piece.text in _COMMAS or piece.text.lower().strip(", ") in words_for.CONJUNCTIONS:
            is_joined = True
            continue
        if not any(map(str.isalnum, piece.text)):
            continue
        if not is_joined and _completes(last, piece):
            text += piece.text if len(last.text) == 1 and piece.text.islower() else " " + piece.text
        elif piece.element.tag == "time" or _IS_TOPIC(piece.address) or (":" in piece.text and piece.link is None):
            break
        elif _are_alike(first, piece) or (is_joined and (not first.link or not piece.link or piece.leads_to_a_profile)):
            text += ", " + piece.text
        elif _begins_with_a_joint(piece.text):
            text += " " + piece.text
        elif piece.text.lower() in words_for.JOBS:
            continue
        elif other_credit_in(piece.text) or piece.text.lower() in words_for.AFTER_NAMES or is_a_label(piece.text):
            break
        else:
            is_joined = _ends_in_a_joint(piece.text) and " " in piece.text  # a job between two names
            continue
        last, is_joined = piece, _ends_in_a_joint(piece.text)
    return text


def _ends_in_a_joint(text: str) -> bool:
    return text.endswith(_COMMAS) or text.rpartition(" ")[2] in words_for.CONJUNCTIONS


def _begins_with_a_joint(text: str) -> bool:
    return text.startswith(_COMMAS) or text.partition(" ")[0] in words_for.CONJUNCTIONS


def _completes(last: Piece, piece: Piece) -> bool:
    """Whether a given name and a surname, or an initial and the rest, have an element each."""
    if last.link is not piece.link or " " in piece.text or not piece.text.replace("-", "").isalpha():
        return False
    label = ANNOUNCED.match(last.text)
    words = last.text[label.end() if label else 0 :].split()
    is_half = len(words) == 1 or (len(words) == 2 and len(words[1].rstrip(".")) == 1)
    is_half = is_half or bool(_IS_SURNAME_CLASS(" ".join(filter(None, piece.element.attributes.values()))))
    return is_half and (len(last.text) == 1 or is_full_name(f"{' '.join(words)} {piece.text}"))


def _are_alike(one: Piece, other: Piece) -> bool:
    """Whether they are members of one list, though only a style sheet puts commas between them."""
    if one.element.tag != other.element.tag or one.element.attrs.get("class") != other.element.attrs.get("class"):
        return False
    if one.link is None or other.link is None:
        is_a_name = other.is_marked_as_a_name or other.element.tag == "li" or has_a_given_name(other.text)
        return one.link is other.link and is_a_name and is_full_name(other.text) and one.element is not other.element
    folders = [piece.address.rstrip("/").rpartition("/")[0] for piece in (one, other)]
    is_same_kind = other.leads_to_a_profile if one.leads_to_a_profile else folders[0] == folders[1]
    return one.link is not other.link and is_same_kind
