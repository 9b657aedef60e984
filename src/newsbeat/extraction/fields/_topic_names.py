"""Cuts a text into topics, and tells a topic's name from a menu's entry, a placeholder or an id."""

import re

from newsbeat.extraction.page._text import is_unspaced
from newsbeat.markup import unescape

_BETWEEN = re.compile("[,;，；、،؛|]+")
_QUOTED = re.compile(r""" ?["']?(.*?)["']? ?""").fullmatch
_ONE_NAME = re.compile(r"[^,&]+, [^,&]+ (?:&|and|und|et|y|e) [^,&]+").fullmatch  # "Food, Drink & Travel"
_BETWEEN_SECTIONS = re.compile(",| [>›»] ")
_MOST_WEIGHED = 1000
_NO_TOPICS = frozenset(
    "home|homepage|home page|start|startseite|accueil|inicio|início|portada|главная|首页|首頁|トップ|ホーム|"
    "홈|الرئيسية|"
    "uncategorized|uncategorised|allgemein|non classé|sin categoría|sem categoria|senza categoria|без рубрики|未分类|"
    "未分類|null|none|undefined|n/a|default|true|false|array|[object object]|article|articles|news|tag|tags|ニュース|"
    "nicht kategorisiert|geen categorie|okategoriserad|okategoriserade|ukategorisert|bez kategorii|nezařazené|"
    "egyéb kategória|fără categorie|nekategorizirano|kategorisiz|tak berkategori|chưa phân loại|без категорії|"
    "χωρίς κατηγορία|غير مصنف|미분류|anasayfa|ana sayfa|beranda|trang chủ|головна|strona główna|página inicial|正文|"
    "featured|all posts|all news|all topics|all tags|alle themen|alle meldungen|alle beiträge|zurück|volver".split("|")
)
_BUTTONS = ("back to ", "return to ", "zurück zu", "retour à ", "retour au ", "retour aux ", "volver a ", "volver al ")
_IS_NO_NAME = re.compile(
    r"featured\S*|(?:see|view|show|read) (?:all|more)\b.*|[+@].*|\w*[:=_]\S+|[\w ]+: .*|\d{5,}|[\da-f-]{20,}|"
    r"\d+[-./]\d+[-./]\d+"
).fullmatch
_IS_A_PATH = re.compile(r"(?:[a-z]\w*|\w*/\S*)?/\S+").fullmatch  # unlike "HIV/AIDS" or "9/11"
_PLACEHOLDER = re.compile(  # of a template that was not filled in
    r"%[\w.:-]*[A-Za-z_]%|^%[sd]$|[{}]|<[%?]|\[[\[%]|^\[[\w.:-]+\]$|^\$[a-z_]|^#[A-Z_]+#$|##|@@|^__\w+__$"
).search
_DECORATION = re.compile(r"^(?:subject|tag|topic|category|section) ?: ?| \(\d+(?: \w+s)?\)$(?<!\(\d{4}\))", re.I)
_BEFORE, _AFTER = "#←‹< ", ",;|/·•›> "
LONGEST_TOPIC = 60


def split_topics(values: list[str]) -> list[str]:
    parts = _BETWEEN.split(unescape(",".join(values)), _MOST_WEIGHED)[:_MOST_WEIGHED]  # an entity ends in ";" too
    return list(filter(None, map(str.strip, parts)))


def split_keywords(values: list[str]) -> list[str]:
    """As metadata lists them: with commas, as hashtags, with spaces, or as a template prints an array."""
    if len(values) == 1 and values[0].startswith(('["', "['")) and values[0].endswith("]"):
        return [found[1] for tag in split_topics([values[0][1:-1]]) if (found := _QUOTED(tag))]
    if len(values) > 2 and _are_single_tags(values):
        return values[:_MOST_WEIGHED]
    tags = split_topics(values)
    if len(tags) == 1 and " #" in tags[0]:
        return tags[0].split(" #")[:_MOST_WEIGHED]
    if len(tags) == 1 and tags[0].count(" ") > 2 and is_unspaced(tags[0]):
        return tags[0].split()[:_MOST_WEIGHED]
    return tags


def _are_single_tags(values: list[str]) -> bool:
    """Where most values are one tag, a comma belongs to a name such as "Washington, D.C."."""
    parted = list(filter(_BETWEEN.search, values))
    return 2 * len(parted) < len(values) and not any(_BETWEEN.search(each.replace(", ", "", 1)) for each in parted)


def split_sections(values: list[str]) -> list[str]:
    """Plug-ins join a story's sections with commas."""
    lists = [[value] if _ONE_NAME(value) else _BETWEEN_SECTIONS.split(value) for value in values]
    return [part.strip() for parts in lists for part in parts][:_MOST_WEIGHED]


def topic_in(value: str) -> str:
    """Without a label, a count or an arrow. Empty if it names none."""
    if len(value) > 2 * LONGEST_TOPIC:
        return ""
    if not value.replace(" ", "").isalnum():
        if _PLACEHOLDER(value):
            return ""
        value = _DECORATION.sub("", value).lstrip(_BEFORE).rstrip(_AFTER)
        value = value if "«" in value else value.rstrip("» ")
    lower = value.lower()
    if len(value) > LONGEST_TOPIC or lower in _NO_TOPICS or lower.startswith(_BUTTONS):
        return ""
    return "" if _IS_NO_NAME(lower) or ("/" in value and _IS_A_PATH(value)) else value
