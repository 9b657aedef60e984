"""Tells a topic's name from a menu's entry, a placeholder or an id."""

import re

_NO_TOPICS = frozenset(
    "home|homepage|home page|start|startseite|accueil|inicio|início|portada|главная|首页|首頁|トップ|ホーム|"
    "홈|الرئيسية|"
    "uncategorized|uncategorised|allgemein|non classé|sin categoría|sem categoria|senza categoria|без рубрики|未分类|"
    "未分類|null|none|undefined|n/a|default|true|false|array|[object object]|article|articles|news|tag|tags|ニュース|"
    "featured|all posts|all news|all topics|all tags|alle themen|alle meldungen|alle beiträge|zurück|volver".split("|")
)
_BUTTONS = ("back to ", "return to ", "zurück zu", "retour à ", "retour au ", "retour aux ", "volver a ", "volver al ")
_IS_NO_NAME = re.compile(
    r"featured\S*|(?:see|view|show|read) (?:all|more)\b.*|\w*[:=_/]\S+|[\w ]+: .*|\d{5,}|[\da-f-]{20,}"
).fullmatch
_PLACEHOLDER = re.compile(  # of a template that was not filled in
    r"%[\w.:-]*[A-Za-z_]%|^%[sd]$|[{}]|<[%?]|\[[\[%]|^\[[\w.:-]+\]$|^\$[a-z_]|^#[A-Z_]+#$|##|@@|^__\w+__$"
).search
_DECORATION = re.compile(r"^(?:subject|tag|topic|category|section) ?: ?| \(\d+(?: \w+s)?\)$(?<!\(\d{4}\))", re.I)
_BEFORE, _AFTER = "#←‹< ", ",;|/·•›> "
LONGEST_TOPIC = 60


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
    is_none = len(value) > LONGEST_TOPIC or lower in _NO_TOPICS or lower.startswith(_BUTTONS) or _IS_NO_NAME(lower)
    return "" if is_none else value
