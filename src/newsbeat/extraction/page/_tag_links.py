"""Finds the links to a story's tags, by their markup, their addresses or a label."""

import re
from operator import itemgetter

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._nearby import FAR_ABOVE, Nearby, links_in
from newsbeat.extraction.page._outline import Block
from newsbeat.markup import Node

_TAG_WORDS = (
    r"tags?|topics?|them(?:a|en)|temas?|schlagw\w+|keywords?|sujets?|label|etiket\w*|etiquetas?|assuntos?|argomenti|"
    r"onderwerp\w*|tagi|cimke|stitky|amne|emne|mots?-cles?"
)
_TAG_ADDRESS = re.compile(rf"[/?](?:{_TAG_WORDS})[/=]").search
_TOPIC_ADDRESS = re.compile(rf"[/?](?:{_TAG_WORDS}|cat\w*|kategor\w+|section|rubri\w+)[/=]").search
_LIST_OF_ALL = re.compile(rf"/(?:{_TAG_WORDS})/?$").search
_LABEL = re.compile(r"[\w -]{2,20}[:：]").match
_LABELS_OF_TAGS = frozenset(
    "tag|tags|tagged|topics|keywords|schlagworte|schlagwörter|stichworte|themen|mots-clés|mots clés|étiquettes|"
    "etiquetas|temas|palabras clave|palavras-chave|assuntos|argomenti|trefwoorden|taggar|emneord|avainsanat|tagi|"
    "štítky|témata|címkék|etichete|oznake|etiketler|ετικέτες|теги|тэги|метки|мітки|ключевые слова|תגיות|الوسوم|وسوم|"
    "كلمات مفتاحية|الكلمات المفتاحية|برچسب ها|từ khóa|标签|標籤|关键词|關鍵字|タグ|キーワード|태그|키워드".split("|")
)
_MOST_PLACES = 20
_MOST_LINKS = 40


def tag_links(nearby: Nearby) -> tuple[list[Node], bool]:
    """And whether they are plainly tags, and not just any links in an element that is marked as holding some."""
    marked = {
        link.mem_id: (link, link.attrs.get("href") or "#")
        for _, element in nearby.hinted(hint.TOPIC)[:_MOST_PLACES]
        for link in element.node.css("a[href]")[:_MOST_LINKS]
    }.values()
    plain = [each for each in marked if _TOPIC_ADDRESS(each[1]) or "tag" in (each[0].attrs.get("rel") or "")]
    others = [] if plain else [each for each in marked if not each[1].startswith("#")]
    chosen = plain or others or _unmarked(nearby)
    return [link for link, href in chosen[:_MOST_LINKS] if not _LIST_OF_ALL(href)], not others


def _unmarked(nearby: Nearby) -> list[tuple[Node, str]]:
    """With their addresses, the nearest first."""
    lines = [line for line in nearby.short_lines() if line.linked or line.text[-1] in ":："]
    ranked = []
    for line in lines:
        if (links := _links_to_tags(line)) and (rank := nearby.distance(line.index, line.box)) is not None:
            ranked += [(rank, link, href) for link, href in links if rank < FAR_ABOVE]
    return list({link.mem_id: (link, href) for _, link, href in sorted(ranked, key=itemgetter(0))}.values())


def _links_to_tags(line: Block) -> list[tuple[Node, str]]:
    label = _LABEL(line.text) if line.linked < 1 else None
    names_tags = label is not None and label[0][:-1].rstrip().lower() in _LABELS_OF_TAGS
    if not line.linked:
        # Their list may have been passed over as a menu.
        holder = line.box.parent
        is_small = holder is not None and holder.end - holder.start <= _MOST_PLACES
        links = holder.node.css("a[href]") if names_tags and holder and is_small else []
    else:
        links = links_in(line) if label or line.linked > 0.5 else []  # a label may be longer than its tags
    found = [(link, link.attrs.get("href") or "#") for link in links[:_MOST_PLACES]]
    return [each for each in found if (names_tags and line.linked and each[1][0] != "#") or _TAG_ADDRESS(each[1])]
