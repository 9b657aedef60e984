"""The labels that announce a writer, and those that credit someone else."""

import re
from functools import lru_cache

from newsbeat.text.lazy_patterns import compile_lazily

_KIND_OF_STORY = (
    "written|authored|posted|published|reported|reporting|story|words|text|analysis|review|opinion|article|interview|"
    "compiled|curated|prepared|submitted|contributed|created|post|column|commentary|recipe|report|exclusive"
)
_GERMAN_KIND = (
    "beitrag|artikel|kommentar|kolumne|bericht|reportage|gespeichert|alles|pressemitteilung|interview|analyse|text|"
    "essay|glosse|rezension|geschrieben|verfasst|eingestellt|veröffentlicht|erstellt|gepostet|aufgezeichnet"
)
# A name may follow these after a space.
_BY = (
    rf"(?:(?:guest |an? )?(?:{_KIND_OF_STORY})(?: (?:and|&) \w+)? ){{0,2}}by|as told to|"
    rf"(?:(?:eine? )?(?:blog ?|gast)?(?:{_GERMAN_KIND}) )?von|"
    r"das (?:gespräch|interview) führten?|"
    r"(?:(?:écrit|publié|rédigé|posté|propos recueillis) )?par|(?:(?:escrito|publicado|postado|redactado) )?por|"
    r"(?:scritto|pubblicato|articolo) d[ai]|a cura di|(?:geschreven )?door|(?:skrevet |skriven )?a[vf]|"
    r"(?:ditulis )?oleh|(?:napisane )?przez|oprac\.|scris de|napsala?|kirjoittanut|"
    r"από|γράφει (?:ο|η)|подготовил[аи]?|підготува(?:в|ла)|"
    r"מאת|بقلم|كتبت?|كتبها?|إعداد|به قلم|گزارش از|(?:เขียน|เรื่อง)?โดย"
)
# These need a colon or a stroke.
_WRITER = (
    r"autor(?:[*:_/]in(?:nen)?|/ka|\(a\))|piš[eu]|пиш[еу]|escribe|"
    r"words|byline|(?:author|writer|reporter|auteure?|autor)(?:s|\(s\))?|autor(?:in(?:nen)?|en|ka|es|a|e|i|zy|ius)|"
    r"autrice|verfasser(?:in)?|texte?(?: (?:&|und|and|et) (?:f|ph)otos?)?|tekst[i]?|texto|testo|journalist[e]?|"
    r"skribent|kirjoittaja|toimittaja|yazar|yazan|hazırlayan|muhabir|haber|penulis|pewarta|wartawan|szerző|írta|"
    r"tác giả|bài|автор(?:ы|и|ка)?(?: статьи| материала| текста)?|текст|корреспондент|συντάκτης|ρεπορτάζ|κείμενο|"
    r"כתבת?|כתבה|الكاتبة?|تقرير|تحقيق|حوار|متابعة|نویسنده|خبرنگار|تحریر|लेखक|लेखिका|रिपोर्ट|रिपोर्टर|संवाददाता|লেখক|"
    r"ผู้เขียน|ผู้สื่อข่าว|เรื่อง|"
    r"(?:本文|原文|文章)?作者|记者|記者|撰文|撰稿|(?:取材|構成)?・?文(?:・(?:写真|撮影|構成))?|著者|筆者|執筆者?|ライター|글|기자|기자명|작성자|취재"
)
_LONGEST_LABEL = 30
_REMEMBERED = 1024  # lines, most of which a template repeats on each page
_STROKE = r"(?:\s*[:：/／＝=|｜丨●◎]\s*|\s*[ـ–—]+\s*|\s*-\s+|\s+-\s*|(?<=[ء-ي])-)"
_LABEL = rf"(?:(?:{_BY})(?:{_STROKE}|\s+)|(?:{_WRITER}){_STROKE}|(?-i:By|Von)(?=(?-i:[A-Z][.a-z])))"

# Words that announce an author wherever a line begins with them.
ANNOUNCED = re.compile(_LABEL, re.I)
_ABOUT = (
    r"(?:about|meet) the (?:author|writer)s?|über (?:den|die) autor(?:in|en)?|à propos de l.auteure?|"
    r"sobre (?:el|o|la|a) autora?|об авторе"
)
_WHOLE_LABEL = re.compile(rf"(?:{_BY}|{_WRITER}|{_ABOUT})\W*")
# Even far from the headline, these speak of this story's author and not of a teaser's.
AUTHOR_LABELS = (
    "Written by",
    "Written By",
    "Article written by",
    "Author",
    "Autor",
    "About the ",
    "Meet the ",
    "Über d",
)
# Italian, Romanian and Greek bylines begin with words that begin many other lines too. An editor or a desk is the
# writer only if nobody else is named.
_DOUBTFUL = "[Dd]i|[Dd]e|Του|Της|Των|Edited [Bb]y"
DOUBTFUL_LABEL = re.compile(rf"(?:(?:{_DOUBTFUL})(?: ?:)?|(?:.{{0,60}}? )?Redaktion ?:) (?=\w)")

# In Hindi and Turkish, "by" follows the name.
POSTPOSITIONS = (" द्वारा", " tarafından")

_BEGINS_A_LABEL = re.compile(rf"{_BY}|{_WRITER}|{_ABOUT}|{_DOUBTFUL.lower()}").match
_BEFORE_BY = re.compile(
    r"(?:[\d|·•●/–—-][,.]?|Uhr|[AaPp]\.?[Mm]\.?|\b[A-Z]{2,3}T|^(?:Posted|Published|Filed|This entry was posted) .* )"
    r"\s*(?:(?:[Ww]ritten|[Pp]osted|[Rr]eported|[Pp]ublished) )?$"
).search
_WRITER_LATER = re.compile(
    r"(?:Aut(?:h?ors?|eur|orin)|Text|Tekst|Penulis|Pewarta|Reporter|Yazar|Автор|Текст|نویسنده|लेखक|作者|记者|記者|撰文)"
    r" ?[:：]\s*"
)
_BY_AND_SPACE = re.compile(
    r"(?:by|By|BY|von|Von|par|Par|por|Por|door|di|av|af|oleh|מאת|بقلم|كتبت?|โดย)(?: ?: ?| |(?=[A-Z][a-z]))"
)


@lru_cache(_REMEMBERED)
def may_hold_a_label(line: str) -> bool:
    """Of any kind here. It is several times quicker than to look for each, and most lines have none."""
    return bool(":" in line or _BEGINS_A_LABEL(line[:60].lower()) or _BY_AND_SPACE.search(line) or "：" in line)


def is_a_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_WHOLE_LABEL.fullmatch(text.lower()))


def label_in(line: str) -> re.Match[str] | None:
    """At its start, or after a date, a section or a stroke."""
    if label := ANNOUNCED.match(line):
        return label
    label = _BY_AND_SPACE.search(line, 1)
    while label:
        if _BEFORE_BY(line, 0, label.start()):
            return label
        label = _BY_AND_SPACE.search(line, label.end())
    return _WRITER_LATER.search(line) if ":" in line or "：" in line else None


_OTHERS_WORK = (
    r"edit(?:ed|ing)|photo(?:graph)?s?|photography|pictures?|images?|illustrat(?:ions?|ed)|videos?|graphics|"
    r"(?:(?:medically|expert|legally) )?reviewed|(?:fact.?)?checked|verified|approved|updated|translat(?:ed|ion)|"
    r"sponsored|presented|powered|produced|designed|narrated|additional reporting"
)
_OTHERS = (
    r"editors?|editing|reviewers?|edición|édition|edição|redaktion|redakteur(?:in)?|[pf]h?oto\w{0,8}|bild(?:er)?|"
    r"illustrations?|video|übersetzung|traduction|traducción|source|quelle|fuente|editör|penyunting|"
    r"редактор|фото|перевод|تصوير|ترجمة|عکس|عکاس|צילום|עריכה|फोटो|संपादन|ภาพ"
)
_OTHERS_UNSPACED = "編集|翻訳者?|写真|撮影|(?:责任|責任)?(?:编辑|編輯)|责编|来源|來源|摄影|攝影|校对|审核|사진|편집"
_OTHER_CREDIT = (
    rf"(?:\b(?:{_OTHERS_WORK}) by\b ?:?|\b(?:fotos?|bilder|übersetzt|fotografiert) von\b|"
    rf"\b(?:{_OTHERS}) ?[:：]|(?:{_OTHERS_UNSPACED}) ?[:：＝=/／|｜])"
)
# Where a byline goes on to credit others.
_CREDIT = compile_lazily(rf"(?<!and )(?<!& )(?<!und )(?<!・){_OTHER_CREDIT}", re.I)
_MAY_CREDIT = re.compile("[:：＝=/／|｜]| [bB][yY]| von").search  # far quicker to look for
# A label that ends just before a name, and makes it someone else's.
_CREDIT_LABEL = compile_lazily(_CREDIT.pattern + r"\s*$", re.I)


def other_credit_in(text: str) -> re.Match[str] | None:
    return _CREDIT.search(text) if _MAY_CREDIT(text) else None


def ends_in_other_credit(text: str) -> bool:
    return bool(_MAY_CREDIT(text[-6:]) and _CREDIT_LABEL.search(text))
