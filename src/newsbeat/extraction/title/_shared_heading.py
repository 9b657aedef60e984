"""Finds the real headline of a page whose title names the site, a section or a kind of page, such as "Press"."""

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from newsbeat.extraction.page import _hints as hint
from newsbeat.extraction.page._outline import HEADINGS, Block, Outline
from newsbeat.extraction.page._story_text import StoryText
from newsbeat.extraction.page._text import SENTENCE_ENDS, key_of, word_count
from newsbeat.extraction.title._choice import Headline
from newsbeat.extraction.title._claims import Claim, parts_of
from newsbeat.text.minhash import words_in
from newsbeat.urls.addresses import path_of, resolve

_LABEL = re.compile(
    r"(?:(?:latest|recent|current|all|our|company|corporate|local) )?"
    r"(?:(?:news|press|media)(?: ?(?:releases?|room|cent(?:er|re)|office|statements?|items?|articles?|archive|"
    r"details?|(?:and|&) \w+))?|blog|articles?|announcements?|details?|home(?: ?page)?|untitled(?: document)?)|"
    r"aktuell(?:es|e meldungen)?|nachricht(?:en)?|neuigkeiten|presse(?:mitteilung|meldung|information)?(?:en)?|"
    r"medienmitteilung(?:en)?|meldung(?:en)?|detail(?:ansicht|seite)|einzelansicht|startseite|actualités?|"
    r"communiqués?(?: de presse)?|(?:últimas )?not[ií]cias?|actualidad|(?:(?:sala|notas?) de )?(?:im)?prensa|"
    r"notizie|comunicat[oi] stampa|nieuws(?:berichte?n?)?|persbericht(?:en)?|nyheter|nyheder|uutiset|tiedotteet|"
    r"pressmeddelanden?|pressemeddelelser?|aktualności|wiadomości|aktuality|novinky|tiskové zprávy|hírek|știri|"
    r"haberler|duyurular|berita|siaran pers|tin tức|νέα|δελτί[αο] τύπου|новости|новини|пресс.(?:релизы?|центр)|"
    r"(?:ال)?[أا]خبار|חדשות|समाचार|ข่าว(?:ประชาสัมพันธ์)?|新[闻聞](?:中心|动态|详情|稿)?|ニュース(?:リリース)?|お知らせ|"
    r"プレスリリース|뉴스|보도자료|공지사항",
    re.I,
).fullmatch
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Door)(?: [A-ZÀ-Þ]\S+){2,3}").fullmatch
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)").search
_NUMBERS = re.compile(r"(?<![A-Za-z\d])\d+").findall
_WORDS = re.compile(r"[^\W\d_]{3,}").findall
_NO_HEADLINE = (hint.CLUTTER & ~hint.RELATED) | hint.HIDDEN | hint.CAPTION | hint.AUTHOR | hint.DATE
_ABOVE = 8  # blocks above the text
_FIRST_PARAGRAPH = 60  # letters
_LONGEST = 200
_NAME, _LONGEST_SHARED = 3, 12  # words
_SPELT = 0.6  # of a title's words
_MOST = 3


def other_headlines(
    first: Headline, outline: Outline, text: StoryText, claims: Sequence[Claim], url: str
) -> list[Headline]:
    """What else may be the title, the likeliest first. `claims` are those of the metadata and the feed."""
    if word_count(first.title or "") > _LONGEST_SHARED:
        return []
    own = key_of(first.title or "")
    distinct = {claim.title: claim for claim in reversed(claims) if claim.key != own}.values()
    rests = (Headline(_without(claim.title, own), claim.source, first.block) for claim in reversed(distinct))
    claimed = {key: each for each in rests if (key := key_of(each.title or "")) not in own}
    shown = [
        Headline(block.text, "page", block)
        for block in _lines_above(first, outline, text, url)
        if key_of(block.text) in claimed or (key_of(block.text) != own and _heads_the_text(block, first, text))
    ]
    shown.sort(key=lambda each: key_of(each.title or "") not in claimed)
    said = [each for each in claimed.values() if word_count(each.title or "") > _NAME]
    found = shown + said or [Headline(line.text, "page", line) for line in _plain_line_under(first, outline, text)]
    return [each for each in found if not _LABEL(each.title or "")][:_MOST]


def real_headline(
    first: Headline, others: Callable[[], list[Headline]], url: str, is_shared: Callable[[str], bool]
) -> Headline:
    """`is_shared` tells the headings that other stories of the site have too."""
    is_none = not first.title or is_shared(first.title) or _is_a_label(first)
    if not is_none and word_count(first.title or "") > _NAME:
        return first
    better = next((each for each in others() if not is_shared(each.title or "")), None)
    if better is None:
        return first
    return better if is_none or _is_addressed_otherwise(first.title or "", better.title or "", url) else first


def _is_a_label(headline: Headline) -> bool:
    """A title that the page does not show may have the publisher's name beside the label."""
    title = headline.title or ""
    if _LABEL(title.rstrip(":")):
        return True
    return headline.block is None and word_count(title) <= 2 * _NAME and any(map(_LABEL, parts_of(title)))


def _is_addressed_otherwise(title: str, other: str, url: str) -> bool:
    """Whether the title is only a name, and the address spells the other one in its place."""
    if word_count(title) > _NAME or word_count(other) <= _NAME or not url:
        return False
    slug = set(words_in(unquote(path_of(url)).rstrip("/").rpartition("/")[2].replace("_", " ")))
    words = set(words_in(other))
    return len(words & slug) >= _SPELT * len(words) and slug.isdisjoint(words_in(title))


def _lines_above(first: Headline, outline: Outline, text: StoryText, url: str) -> Iterator[Block]:
    """The headings from the first title to the first paragraph, the likeliest first."""
    start = next((block.index for block in text.blocks if _is_a_paragraph(block)), None)
    if start is None:
        return
    top = first.block.index if first.block and first.block.index < start else 0
    lines = filter(_is_set_as_a_heading, outline.blocks[max(top, start - _ABOVE) : start])
    around = list(outline.blocks[start].box.lineage())

    def rank(block: Block) -> tuple[bool, int, str]:
        size = next(box.end - box.start for box in around if box.holds(block.index))
        is_heading = block.box.tag in HEADINGS
        return not is_heading, size if first.block is None else 0, block.box.tag if is_heading else ""

    for block in sorted(lines, key=rank):
        hints = text.survey.around[block.box] | block.hints
        if not (hints & _NO_HEADLINE or _is_a_date_or_byline(block.text) or _leads_elsewhere(block, url)):
            yield block


def _plain_line_under(first: Headline, outline: Outline, text: StoryText) -> list[Block]:
    """A headline that only a style sheet sets off: a line between the first title and the first paragraph."""
    lines = outline.blocks[first.block.index + 1 : first.block.index + 2] if first.block else []
    return [
        line
        for line in lines
        if _NAME < word_count(line.text) <= 2 * _LONGEST_SHARED
        and not _is_set_as_a_heading(line)  # such a line was judged already
        and line.text[-1] not in f"{SENTENCE_ENDS}:"
        and not (line.linked or (text.survey.around[line.box] | line.hints) & (_NO_HEADLINE | hint.LEAD | hint.META))
        and not (_is_a_date_or_byline(line.text) or _YEAR(line.text))
        and any(block.index > line.index and _is_a_paragraph(block) for block in text.blocks[:3])
    ]


def _is_a_paragraph(block: Block) -> bool:
    return block.size >= _FIRST_PARAGRAPH and not _is_set_as_a_heading(block)


def _is_set_as_a_heading(block: Block) -> bool:
    if block.size > _LONGEST or block.text[-1] in ":.。":
        return False
    return block.box.tag in HEADINGS or bool((block.box.hints | block.hints) & hint.TITLE) or block.stressed > 0.9


def _is_a_date_or_byline(line: str) -> bool:
    """A date has a day beside its year, and few words: a label, a weekday and a month."""
    is_date = _YEAR(line) and len(_NUMBERS(line)) > 1 and word_count(" ".join(_WORDS(line))) <= _NAME
    return bool(is_date or _BYLINE(line)) or not any(map(str.isalpha, line))


def _leads_elsewhere(block: Block, url: str) -> bool:
    if block.linked < 0.5:
        return False
    link = block.box.node.css_first("a[href]")
    return link is None or not url or resolve(url, link.attrs.get("href") or "") != url


def _heads_the_text(block: Block, first: Headline, text: StoryText) -> bool:
    """As against a standfirst, or the first of several subheadings. Under a label, those are still the best title."""
    box = block.box
    if box.tag == "h1" or _is_a_label(first):
        return True
    if (box.hints | block.hints) & hint.LEAD or (box.tag not in HEADINGS and block.text[-1] in SENTENCE_ENDS):
        return False
    return not any(
        each.index > block.index
        and (each.box.tag, each.box.names, each.box.depth) == (box.tag, box.names, box.depth)
        and _is_set_as_a_heading(each)
        for each in text.blocks
    )


def _without(claim: str, own: str) -> str:
    """Less the parts of it that are a label, or the title whose key is `own`."""
    parts = parts_of(claim)
    rest = [part for part in parts if key_of(part) != own and not _LABEL(part)]
    return claim if rest == parts else max(rest, key=len, default="")
