"""Turns a byline into people's names, by the words that bylines are made of in many languages."""

import re

from newsbeat.extraction.page._text import is_unspaced, key_of

_BY = (
    r"(?:(?:written|posted|published|reported|reporting|story|words|text|analysis|review|opinion|edited) )?by|"
    r"(?:(?:eine? )?(?:blog ?)?(?:beitrag|artikel|(?:gast)?kommentar|gastbeitrag|kolumne|bericht|reportage|gespeichert|"
    r"alles|pressemitteilung|interview|analyse|text|geschrieben|verfasst|eingestellt|veröffentlicht|erstellt|"
    r"gepostet) )?von|(?:(?:écrit|publié|rédigé) )?par|(?:(?:escrito|publicado) )?por|(?:scritto d[ai]|a cura di)|"
    r"(?:geschreven )?door|av|af|oleh|przez|oprac\.|מאת|بقلم|كتب|كتبت|από"
)
_LABEL = (
    r"words|authors?|writers?|reporters?|text|autor(?:in|en|ka|es|e|zy)?|auteure?s?|tekst|texte|"
    r"texto|yazar|penulis|szerző|"
    r"автор(?:ы|и|ка)?|текст|作者|记者|記者|撰文|文|著者|筆者|執筆|글|기자|tác giả"
)
# Words that announce an author wherever a line begins with them.
ANNOUNCED = re.compile(
    rf"(?:(?:{_BY})\s*[:：]?\s+|(?:{_LABEL})\s*[:：/／＝]\s*|(?-i:By|Von)(?=(?-i:[A-Z][.a-z])))", re.I
)
_LEADING = re.compile(
    rf"^\W*(?:(?:{_BY}|(?-i:di|de)|from|{_LABEL})(?:\s*[:：/／＝]\s*|\s+)|\w{{0,6}}[记記]者|(?-i:By(?=[A-Z])))", re.I
)
_BETWEEN = re.compile(
    r"\s*(?:[,;|•·/／、，；،\n]|\s[-–—&+・]\s|\s(?:[Aa]nd|AND|und|et|y|e|en|og|och|i|a|"
    r"и|та|і|ve|dan|with|mit|avec|con|sowie)\s|\sو)\s*"
)
# Where a byline goes on to credit others.
_OTHER_CREDITS = re.compile(
    r"(?:[;,|.]?\s(?:edit(?:ed|ing)|photo(?:graph)?s?|photography|illustrations?|video|fotos?|graphics)(?: by\b|:)|"
    r"\s[·•/–—]\s(?:editors?|редактор|фото|redakteur(?:in)?) ?:|"
    r"\s?(?:责任|責任)?(?:编辑|編輯|责编|来源|摄影)[:：]|[/／]\w{1,6}(?:報導|报道)).*",
    re.I,
)
# A label that ends just before a name, and makes it someone else's.
OTHER_CREDIT_LABEL = re.compile(
    r"(?:\b(?:edit(?:ed|ing)|photo(?:graph)?s?|photography|illustrations?|video|graphics) by|"
    r"(?:\b(?:editors?|editing|edición|édition|edição|redaktion|redakteur(?:in)?|[pf]h?oto\w{0,8}|illustrations?|"
    r"video|редактор|фото)|編集|写真|撮影|编辑|編輯|责编|摄影) ?[:：])\s*$",
    re.I,
).search
_SURNAME_FIRST = re.compile(r"([^\W\d]+(?:[ -][^\W\d]+)?), ([^\W\d]+\.?)")
_BRACKETS = re.compile(r"\s*[(（\[【][^)）\]】]*[)）\]】]?|\S+@\S+|(?<!\w)@\w+|https?://\S+")
_TRAILING = re.compile(
    r"\s+(?:[Ff]or|under|à|in|on|at|am|für|aus|pour|para|updated|published|posted|last|is|ist|hat|기자|"
    r"특파원)\b.*|\s+\d.*|(?<=[a-z]{4})\d$|\s*(?i:veröffentlicht|posted|leave a)\b.*|\s+In [A-Z].*|"
    r"(?<=[가-힣])\s*(?:기자|특파원).*"
)
_JOB = (
    r"editor|correspondent|reporter|writer|columnist|contributor|journalist|analyst|critic|producer|photographer|"
    r"commentator|director|professor|intern|redakteur|korrespondent|redacteur|journaliste|correspondant|corresponsal|"
    r"redactor|periodista|inviat|корреспондент|обозреватель|редактор|журналист"
)
_IS_JOB = re.compile(rf"(?:{_JOB})(?:s|in|e|a|o|ka)?\b", re.I).search
_RANK = (
    r"(?:senior|chief|deputy|associate|assistant|political|special|staff|managing|executive|contributing|foreign|"
    r"business|national|former|freelance|digital|news)\b"
)
_JOB_AFTER_NAME = re.compile(rf"^((?!{_RANK})\S+ \S+) (?:\S+ ){{0,3}}(?:{_JOB})\w{{0,2}}\b.*", re.I)
_ROLE_BEFORE_NAME = re.compile(rf"^(?:\S+ ){{0,2}}\S*(?i:{_JOB}|expert|anwalt)(?:e|in)?:? (?=[A-ZА-Я]\S+ [A-ZА-Я]\S+$)")
_ORGANISATION = re.compile(
    r"\b(?:news\w*|online|press\w*|media|team|staff|desk|magazine?|\w*redaktion|\w*zeitung|\w*stiftung|\w*verband|"
    r"university|illustrierte|gmbh|inc|ltd|e\. ?v|agency|radio|tv|times|post|daily|"
    r"tribune|herald|star|journal|gazette|reuters|new (?:york|delhi)|service|the|die|der|das)\b|\.(?:com|net|org|de)\b",
    re.I,
).search
_PUBLISHER_WORDS = re.compile(r"^(?:the|die|der|das|redaktion)|(?:online|redaktion|staff|team|ev|gmbh|de|com)$")
_NOBODY = re.compile(
    r"admin\w*|(?:no )?authors?|agenc(?:y|ies)|agenturen|datum|date|foto|kategorie|この記事.*|autor\w*|staff|"
    r"user|unknown|anonymous|guest|gast|none|null|undefined|redaktion|redacción|"
    r"rédaction|redazione|redakcja|редакция|by|von|follow|share|email|twitter|facebook|jr|sr|phd|md|more|mehr|"
    r".*\b(?:min read|comments?|kommentare?|posts|articles|beiträge|about|über|view|profile|subscribe|updated|"
    r"leave|published|photo|foto|bild|getty|images)\b.*",
    re.I,
).fullmatch
_PARTICLES = frozenset(
    "von van der den de del della di da do dos das du la le el al bin ibn ter ten zu y af av".split()
)

_LONGEST_BYLINE = 1000


def names_in(byline: str, site_names: set[str], *, strict: bool = False) -> list[str]:
    """With `strict`, for text that may be no byline at all, each name must be written like one."""
    byline = _OTHER_CREDITS.sub("", _LEADING.sub("", byline.strip()[:_LONGEST_BYLINE]))
    byline = byline if strict else _first_names_first(byline)
    names: list[str] = []
    for part in _BETWEEN.split(_BRACKETS.sub("\n", byline)) if byline else ():
        if names and _IS_JOB(part) and ("," in byline or "|" in byline):
            continue  # after a comma, all of it is the last person's job
        name = _bare(part)
        if strict and names and ":" in name:
            break  # another label has begun
        for each in _unspaced_names(name):
            is_place = bool(names) and " " in names[-1] and " " not in each and each.istitle()
            if _is_name(each, strict) and not is_place and not is_publisher(each, site_names):
                names.append(each)
    if len(names) > 1 and any(map(is_full_name, names)):
        names = [name for name in names if is_full_name(name) or f"and {name}" in byline or not _is_a_workplace(name)]
    return unique(names)


def _first_names_first(byline: str) -> str:
    """For "Quill, Wren; Tarn, Osk". Two plain words before a comma are likelier a whole name."""
    people = []
    for part in byline.split(";") if "," in byline and not is_unspaced(byline) else ():
        found = _SURNAME_FIRST.fullmatch(part.strip())
        if not found or found[2].isupper() or _IS_JOB(part) or (" " in found[1] and part.isascii()):
            return byline
        people.append(f"{found[2]} {found[1]}")
    return "; ".join(people) or byline


def _bare(part: str) -> str:
    """Without a label, a job or whatever follows the name."""
    name = _ROLE_BEFORE_NAME.sub("", _LEADING.sub("", part))
    name = _TRAILING.sub("", _JOB_AFTER_NAME.sub(r"\1", name)).strip(" :–—-*\"'")
    return name.removesuffix(".") if len(name.rpartition(" ")[2]) > 3 else name


def _is_a_workplace(name: str) -> bool:
    initials = " " not in name and (name.isupper() or len(name) <= 3) and not is_unspaced(name)
    return initials or bool(_ORGANISATION(name))


def unique(values: list[str]) -> list[str]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(key_of(value), value)
    return [value for key, value in first.items() if key]


def is_publisher(name: str, site_names: set[str]) -> bool:
    key = key_of(name)
    return key in site_names or "the" + key in site_names or _PUBLISHER_WORDS.sub("", key) in site_names


def is_full_name(name: str) -> bool:
    """Whether it is written like a person's whole name, and not like an account, an agency or a firm."""
    if is_unspaced(name):
        return len(name) <= 6
    return (
        " " in name
        and len(name.rpartition(" ")[2]) > 1
        and _is_name(name, strict=True)
        and not _ORGANISATION(name.replace(" der ", " "))
    )


def _unspaced_names(name: str) -> list[str]:
    """Chinese and Korean bylines part their names with spaces. Japanese ones put the space inside a name."""
    words = name.split()
    several = len(words) > 1 and all(is_unspaced(word) and 2 <= len(word) <= 4 for word in words)
    return words if several and (len(words) > 2 or len(name) > 5) else [name]


def _is_name(name: str, strict: bool) -> bool:
    words = name.split()
    if not 2 <= len(name) <= 60 or len(words) > 6 or _NOBODY(name) or _IS_JOB(name) or not name[0].isalpha():
        return False
    if not strict:
        return True
    if is_unspaced(name):
        return len(name) <= 10
    return ":" not in name and len(words) <= 4 and all(not word[0].islower() or word in _PARTICLES for word in words)
