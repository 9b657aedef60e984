"""Reads what stands with a picture, and parts its caption from its credit."""

import re
from collections.abc import Iterable
from functools import lru_cache

from newsbeat.extraction.page._text import printable
from newsbeat.markup import Node
from newsbeat.text.lazy_patterns import compile_lazily

Legend = tuple[str | None, str | None]  # a caption and a credit

_PLAIN, _CAPTION, _CREDIT, _IGNORED = range(4)
_NAMES = (
    (
        _IGNORED,
        r"sr-only|screen-?reader|visually-?hidden|[-_ ](?:counter|count|button|btn|icon|share|sharing|social|"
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
_LABELLED = compile_lazily(rf"{_LABEL}|[©ⓒ]|\(c\) ", re.I)
_MAY_BE_LABELLED = re.compile(r"[:：=／|©ⓒ(]| by | courtesy | via |ot\. ").search  # far quicker
_OPENING_LABEL = compile_lazily(rf"^(?:{_LABEL}|[©ⓒ\s|/–—-]|\(c\) |copyright |(?:bild|foto|photo|image) (?=©))+", re.I)
_AGENCY = re.compile(
    r"\b(?:AP|AFP|dpa|EPA|EFE|ANSA|PA|APA|AAP|PTI|TASS|Reuters|REUTERS|Getty|Shutterstock|iStock|Alamy|"
    r"Unsplash|Pixabay|Pexels|Keystone|[Ii]mago|IMAGO|Bloomberg|Xinhua|Wikimedia|Flickr)\b|"
    r"\w ?/ ?[A-Z]|(?i:\b(?:photo|foto)\b)|[摄攝]$|提供$|撮影$|ＡＰ|ＡＦＰ|ロイター|共同$|時事$|供图$|"
    r"新华社|中央社|연합뉴스|뉴시스|뉴스1|"
    r"رويترز|أ ?ف ?ب|الفرنسية|الأناضول|غيتي|أسوشيتد برس|רויטרס|ТАСС|РИА Новости"
).search
_IN_BRACKETS = re.compile(r"[(（\[]([^()（）\[\]]{2,100})[)）\]]\.?$")
_SENTENCE_END = re.compile(r"[.!?](?<=[^\W\d_]{2}.|\d\d.)[\"”»]? |。|＝| \| ")
_FIRST_CONTROL = re.compile(
    r"(?:(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|из) ?\d{1,3}\b[\s:|-]*|(?:image |photo )?caption[,:]\s*)", re.I
)
_LAST_CONTROL = re.compile(
    r" (?:(?:[Hh]ide|[Ss]how|[Tt]oggle) [Cc]aption ?)+$|\(?[Cc]lick to (?:enlarge|expand|zoom)\.?\)?"
)
_BEFORE_A_STOP = re.compile(r" (?:(?=[.,)](?: |$))|(?<=\( ))")
_EDGES = " ＝|/–—-·•,;"
LINES = ("p", "div", "tr", "center")
_LONGEST_LINE, _LONGEST_CENTRED = 200, 100
_ARROWS = "▲△↑"
_MAY_BE_CREDITED = re.compile(r"[:：=©ⓒ]|[摄攝]$|提供$|撮影$|供图$").search
_NOT_IN_A_CAPTION = "img,b,strong,h2,h3,h4,script,style,iframe,button"
_MOST_WORDS = 7  # in a credit that has no label


def names_a_legend(node: Node) -> bool:
    return _role_of(node) in (_CAPTION, _CREDIT)


def legend_in(holders: list[Node], *, is_a_figure: bool) -> Legend:
    """Text that no name marks counts only in a figure."""
    texts: tuple[list[str], ...] = ([], [], [])
    _gather(holders, _PLAIN, texts, _MOST_NODES)
    caption, credit = _tidied(texts[_CAPTION]), _tidied(texts[_CREDIT])
    if not caption and (is_a_figure or credit) and len(plain := _tidied(texts[_PLAIN])) <= _LONGEST_UNNAMED:
        caption = plain
    return legend_of(caption, credit) if caption or credit else (None, None)


def legend_under(line: Node) -> Legend:
    """For the line after a picture, which no name marks. It is centred, points at the picture, or ends in a credit."""
    if line.tag not in LINES or not 0 < len(text := line.text().strip()) <= _LONGEST_LINE:
        return None, None
    attributes = line.attributes
    is_centred = line.tag == "center" or "center" in f"{attributes.get('style')} {attributes.get('align')}"
    is_marked = (is_centred and len(text) <= _LONGEST_CENTRED and text[-1] not in ":：") or text[0] in _ARROWS
    if not (is_marked or _MAY_BE_CREDITED(text)) or line.css_first(_NOT_IN_A_CAPTION) is not None:
        return None, None
    caption, credit = legend_of(_tidied([text]).lstrip(_ARROWS))
    return (caption, credit) if is_marked or credit else (None, None)


def _gather(nodes: Iterable[Node], outer: int, texts: tuple[list[str], ...], left: int) -> int:
    """Adds each text to those of its role. `left` counts down the nodes that may be read, and so limits the depth."""
    pieces = texts[outer]
    for node in nodes:
        if (left := left - 1) < 0:
            break
        if (text := node.text_content) is not None:
            pieces.append(text[:_LONGEST].replace("\n", " "))
        elif node.first_child is None or (outer == _CAPTION and node.tag == "figure") or not node.text(strip=True):
            pieces.append(" ")
        elif (role := _role_of(node) or outer) != _IGNORED:
            edge = "" if role == outer and node.tag in _INLINE else "\n"
            texts[role].append(edge)
            left = _gather(node.iter(include_text=True), role, texts, left)
            texts[role].append(edge)
    return left


def legend_of(caption: str, credit: str = "") -> Legend:
    """A credit at the caption's end is taken off it."""
    caption = caption[control.end() if (control := _FIRST_CONTROL.match(caption, 0, _LONGEST)) else 0 : _LONGEST]
    caption = (_LAST_CONTROL.sub("", caption, 1) if "aption" in caption or "lick" in caption else caption).strip(_EDGES)
    if len(credit) > _LONGEST_CREDIT and not caption:  # the element's name misled
        caption, credit = credit[:_LONGEST], ""
    if not credit:
        caption, credit = _parted(caption)
    elif caption.endswith(credit):
        caption = caption.removesuffix(credit)
    if not credit:
        return _if_worded(caption.strip(_EDGES)), None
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
    if text.endswith("."):
        return text, ""
    ends = [each.end() for each in _SENTENCE_END.finditer(text, start)]
    last = text[ends[-1] if ends else 0 :]
    is_a_credit = last.count(" ") < _MOST_WORDS and _AGENCY(last) and _is_names(last)
    return (text.removesuffix(last), last) if is_a_credit else (text, "")


def _is_names(text: str) -> bool:
    return sum(word.islower() for word in text.split()) <= 1


def _role_of(node: Node) -> int:
    # The picture's own element, and the caption's, may be named for anything that they hold.
    of_tag = _ROLE_OF_TAG.get(tag := node.tag or "", _PLAIN)
    if of_tag == _IGNORED or tag == "figure" or not (attributes := node.attributes):
        return of_tag
    names = attributes.get("class") or ""
    if len(attributes) > 1 or not names:
        names = f"{names} {attributes.get('itemprop') or ''} {attributes.get('data-testid') or ''}"
    role = _role_of_names(names[:300]) or of_tag
    return of_tag if of_tag == _CAPTION and role == _IGNORED else role


@lru_cache(maxsize=5000)
def _role_of_names(names: str) -> int:
    names = f" {names.lower()}"  # a pattern that may begin with "^" is tried at every letter
    if "credit" in names and _BOTH(names):
        return _CAPTION
    for role, is_named in _ROLES:
        if is_named(names):
            return role
    return _PLAIN


def _tidied(pieces: list[str]) -> str:
    """A page may hold one line twice, for narrow screens and for wide ones."""
    if not (pieces and (text := "".join(pieces).strip())):
        return ""
    if "\n" in text:
        text = " ".join(dict.fromkeys([" ".join(line.split()) for line in text.split("\n")]))
    return printable(_BEFORE_A_STOP.sub("", " ".join(text.split())))


def _if_worded(text: str) -> str | None:
    return text if any(map(str.isalpha, text)) else None
