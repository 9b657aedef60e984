"""Reads what stands with a picture, and parts its caption from its credit."""

import re
from functools import lru_cache
from itertools import islice

from newsbeat.extraction.page._text import printable
from newsbeat.markup import Node

Legend = tuple[str | None, str | None]  # a caption and a credit

_PLAIN, _CAPTION, _CREDIT, _IGNORED = range(4)
_NAMES = (
    (
        _IGNORED,
        r"sr-only|screen-?reader|visually-?hidden|(?:^|[-_ ])(?:counter|count|button|btn|icon|share|sharing|social|"
        r"toggle|zoom|enlarge|pagination|controls)(?:$| )",
    ),
    (
        _CREDIT,
        r"(?:credit|copyright|photographer|fotograf|attribution|byline|source|quelle|urheber|author|autor|fuente|"
        r"rights)(?:s|o|os|holder|text|notice)?(?:$| |[-_]+(?!.*(?:caption|wrap|container)))",
    ),
    (
        _CAPTION,
        r"caption|cutline|legend|unterschrift|bildtext|didascalia|epigrafe|pie-?(?:de-?)?foto|podpis|bijschrift",
    ),
)
_ROLES = [(role, re.compile(pattern).search) for role, pattern in _NAMES]
_BOTH = re.compile(
    r"caption[-_]*(?:and|with)[-_]*credit|credit[-_]*(?:and[-_]*)?caption|(?:has|with|no)[-_]credit"
).search
_ROLE_OF_TAG = dict.fromkeys(
    "script style template svg button noscript select nav video audio iframe -comment".split(),
    _IGNORED,
) | {"figcaption": _CAPTION, "caption": _CAPTION, "cite": _CREDIT, "footer": _CREDIT}
_INLINE = frozenset("a abbr b em font i mark q s strong sub sup u".split())
_MOST_NODES = 150
_LONGEST, _LONGEST_UNNAMED, _LONGEST_CREDIT = 2000, 400, 150

_PICTURE = (
    r"photo(?:graph)?s?|pictures?|images?|illustration|graphic|screenshot|(?:symbol|archiv)?(?:fotos?|bild(?:er)?)|"
    r"grafik|fotograf[ií]a|fotoğraf|imagen|imagem|beeld|kuva|zdjęcie|ảnh|фото|φωτογραφία|צילום|تصوير|عکس|फोटो|"
    r"(?:photo |image |picture )?credits?|cr[eé]dit(?:s|os?)?(?: photo)?|"
    r"(?:bild|foto|image |photo )?(?:quelle|source|rechte)|"
    r"copyright|fuente|fonte|источник|写真|撮影|摄影|攝影|图片?(?:来源)?|圖片?(?:來源)?|사진(?: 출처| 제공)?"
)
_LABEL = (
    rf"(?:(?<!\w)(?:{_PICTURE}) ?[:：=／|]|"
    r"\b(?:photo(?:graph)?|image|picture|illustration)s? (?:by|courtesy(?: of)?|via) |\bfot\. )"
)
_LABELLED = re.compile(rf"{_LABEL}|[©ⓒ]|\(c\) ", re.I)
_MAY_BE_LABELLED = re.compile(r"[:：=／|©ⓒ(]| by | courtesy | via |ot\. ").search  # far quicker
_OPENING_LABEL = re.compile(rf"^(?:{_LABEL}|[©ⓒ\s|/–—-]|\(c\) |copyright |(?:bild|foto|photo|image) (?=©))+", re.I)
_AGENCY = re.compile(
    r"\b(?:AP|AFP|dpa|EPA|EFE|ANSA|PA|APA|AAP|PTI|TASS|Reuters|REUTERS|Getty|Shutterstock|iStock|Alamy|"
    r"Unsplash|Pixabay|Pexels|Keystone|[Ii]mago|IMAGO|Bloomberg|Xinhua|Wikimedia|Flickr)\b|"
    r"\w ?/ ?[A-Z]|(?i:\b(?:photo|foto)\b)|[摄攝]$|提供$|撮影$|ＡＰ|ＡＦＰ|ロイター|共同$|時事$"
).search
_IN_BRACKETS = re.compile(r"[(（\[]([^()（）\[\]]{2,100})[)）\]]\.?$")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{2}|\d\d)[.!?][\"”»]? |[。＝]| \| ")
_FIRST_CONTROL = re.compile(
    r"^(?:(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|из) ?\d{1,3}\b[\s:|-]*|(?:image |photo )?caption[,:]\s*)", re.I
)
_LAST_CONTROL = re.compile(
    r" (?:(?:[Hh]ide|[Ss]how|[Tt]oggle) [Cc]aption ?)+$|\(?[Cc]lick to (?:enlarge|expand|zoom)\.?\)?"
)
_BEFORE_A_STOP = re.compile(r" (?=[.,)](?: |$))|(?<=\() ")
_EDGES = " ＝|/–—-·•,;"
_MOST_WORDS = 7  # in a credit that has no label


def names_a_legend(node: Node) -> bool:
    return _role_of(node) in (_CAPTION, _CREDIT)


def legend_in(holders: list[Node], *, is_a_figure: bool) -> Legend:
    """Text that no name marks counts only in a figure."""
    texts: tuple[list[str], ...] = ([], [], [])
    pending: list[tuple[Node | None, int]] = [(each, _PLAIN) for each in reversed(holders)]
    for _ in range(_MOST_NODES):
        if not pending:
            break
        node, outer = pending.pop()
        if node is None:
            texts[outer].append("\n")
        elif (text := node.text_content) is not None:
            texts[outer].append(text[:_LONGEST].replace("\n", " "))
        elif not node.text(strip=True):
            texts[outer].append(" ")
        elif (role := _role_of(node) or outer) != _IGNORED:
            if node.tag not in _INLINE or role != outer:
                texts[role].append("\n")
                pending.append((None, role))
            pending += [(child, role) for child in islice(node.iter(include_text=True), _MOST_NODES)][::-1]
    caption, credit = _tidied(texts[_CAPTION]), _tidied(texts[_CREDIT])
    if not caption and (is_a_figure or credit) and len(plain := _tidied(texts[_PLAIN])) <= _LONGEST_UNNAMED:
        caption = plain
    return legend_of(caption, credit) if caption or credit else (None, None)


def legend_of(caption: str, credit: str = "") -> Legend:
    """A credit at the caption's end is taken off it."""
    caption = _LAST_CONTROL.sub("", _FIRST_CONTROL.sub("", caption[:_LONGEST], 1), 1).strip(_EDGES)
    if len(credit) > _LONGEST_CREDIT and not caption:  # the element's name misled
        caption, credit = credit[:_LONGEST], ""
    if not credit:
        caption, credit = _parted(caption)
    elif caption.endswith(credit):
        caption = caption.removesuffix(credit)
    credit = credit[: 2 * _LONGEST_CREDIT].partition(". All rights reserved")[0].strip(_EDGES)
    credit = _OPENING_LABEL.sub("", inner[1] if (inner := _IN_BRACKETS.match(credit)) else credit)
    return _if_worded(caption.strip(_EDGES)), _if_worded(credit.strip(_EDGES))


def _parted(text: str) -> tuple[str, str]:
    start = max(0, len(text) - _LONGEST_CREDIT)
    if (inner := _IN_BRACKETS.search(text, start)) and (_LABELLED.search(inner[1]) or _AGENCY(inner[1])):
        return text[: inner.start()], inner[1]
    for label in _LABELLED.finditer(text, start) if _MAY_BE_LABELLED(text, start) else ():
        before, after = text[: label.start()], text[label.start() :]
        # "Photo: The mayor opens the bridge on Monday." is a caption, and so is "the crash in a photo by a witness".
        is_a_sentence = not before and after.count(" ") > _MOST_WORDS and not _AGENCY(after[label.end() :])
        if not is_a_sentence and not (label[0][0].islower() and before[-2:-1].isalpha()):
            return before, after
    ends = [each.end() for each in _SENTENCE_END.finditer(text, start)]
    last = text[ends[-1] if ends else 0 :]
    is_a_credit = last.count(" ") < _MOST_WORDS and not last.endswith(".") and _AGENCY(last) and _is_names(last)
    return (text.removesuffix(last), last) if is_a_credit else (text, "")


def _is_names(text: str) -> bool:
    return sum(word.islower() for word in text.split()) <= 1


def _role_of(node: Node) -> int:
    of_tag, attributes = _ROLE_OF_TAG.get(node.tag or "", _PLAIN), node.attributes
    if of_tag == _IGNORED or not attributes:
        return of_tag
    names = " ".join([attributes.get(name) or "" for name in ("class", "itemprop", "data-testid")])
    role = _role_of_names(names[:300]) or of_tag
    # The caption's own element, and the picture's, may be named for anything that they hold.
    return of_tag if node.tag == "figure" or (of_tag == _CAPTION and role == _IGNORED) else role


@lru_cache(maxsize=5000)
def _role_of_names(names: str) -> int:
    names = names.lower()
    return _CAPTION if _BOTH(names) else next((role for role, named in _ROLES if named(names)), _PLAIN)


def _tidied(pieces: list[str]) -> str:
    """A page may hold one line twice, for narrow screens and for wide ones."""
    if not (text := "".join(pieces).strip()):
        return ""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return printable(_BEFORE_A_STOP.sub("", " ".join(dict.fromkeys(filter(None, lines)))))


def _if_worded(text: str) -> str | None:
    return text if any(map(str.isalpha, text)) else None
