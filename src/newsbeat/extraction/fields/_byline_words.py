"""The words and marks that bylines are made of, in many languages."""

import re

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
LEADING = re.compile(
    rf"^\W*(?:(?:{_BY}|(?-i:di|de)|from|{_LABEL})(?:\s*[:：/／＝]\s*|\s+)|\w{{0,6}}[记記]者|(?-i:By(?=[A-Z])))", re.I
)
BETWEEN = re.compile(
    r"\s*(?:[,;|•·/／、，；،\n]|\s[-–—&+・]\s|\s(?:[Aa]nd|AND|und|et|y|e|en|og|och|i|a|"
    r"и|та|і|ve|dan|with|mit|avec|con|sowie)\s|\sو)\s*"
)
# Where a byline goes on to credit others.
OTHER_CREDITS = re.compile(
    r"(?:[;,|.]?\s(?:edit(?:ed|ing)|photo(?:graph)?s?|photography|illustrations?|video|fotos?|graphics)(?: by\b|:)|"
    r"\s[·•/–—]\s(?:editors?|редактор|фото|redakteur(?:in)?) ?:|"
    r"\s?(?:责任|責任)?(?:编辑|編輯|责编|来源|摄影)[:：]|[/／]\w{1,6}(?:報導|报道)).*",
    re.I,
)
# A label that ends just before a name, and makes it someone else's.
ANOTHER_S_LABEL = re.compile(
    r"(?:\b(?:edit(?:ed|ing)|photo(?:graph)?s?|photography|illustrations?|video|graphics) by|"
    r"(?:\b(?:editors?|editing|edición|édition|edição|redaktion|redakteur(?:in)?|[pf]h?oto\w{0,8}|illustrations?|"
    r"video|редактор|фото)|編集|写真|撮影|编辑|編輯|责编|摄影) ?[:：])\s*$",
    re.I,
).search
SURNAME_FIRST = re.compile(r"([^\W\d]+(?:[ -][^\W\d]+)?), ([^\W\d]+\.?)")
BRACKETS = re.compile(r"\s*[(（\[【][^)）\]】]*[)）\]】]?|\S+@\S+|(?<!\w)@\w+|https?://\S+")
TRAILING = re.compile(
    r"\s+(?:[Ff]or|under|à|in|on|at|am|für|aus|pour|para|updated|published|posted|last|is|ist|hat|기자|"
    r"특파원)\b.*|\s+\d.*|(?<=[a-z]{4})\d$|\s*(?i:veröffentlicht|posted|leave a)\b.*|\s+In [A-Z].*|"
    r"(?<=[가-힣])\s*(?:기자|특파원).*"
)
_JOB = (
    r"editor|correspondent|reporter|writer|columnist|contributor|journalist|analyst|critic|producer|photographer|"
    r"commentator|director|professor|intern|redakteur|korrespondent|redacteur|journaliste|correspondant|corresponsal|"
    r"redactor|periodista|inviat|корреспондент|обозреватель|редактор|журналист"
)
IS_JOB = re.compile(rf"(?:{_JOB})(?:s|in|e|a|o|ka)?\b", re.I).search
_RANK = (
    r"(?:senior|chief|deputy|associate|assistant|political|special|staff|managing|executive|contributing|foreign|"
    r"business|national|former|freelance|digital|news)\b"
)
JOB_AFTER_NAME = re.compile(rf"^((?!{_RANK})\S+ \S+) (?:\S+ ){{0,3}}(?:{_JOB})\w{{0,2}}\b.*", re.I)
ROLE_BEFORE_NAME = re.compile(rf"^(?:\S+ ){{0,2}}\S*(?i:{_JOB}|expert|anwalt)(?:e|in)?:? (?=[A-ZА-Я]\S+ [A-ZА-Я]\S+$)")
ORGANISATION = re.compile(
    r"\b(?:news\w*|online|press\w*|media|team|staff|desk|magazine?|\w*redaktion|\w*zeitung|\w*stiftung|\w*verband|"
    r"university|illustrierte|gmbh|inc|ltd|e\. ?v|agency|radio|tv|times|post|daily|"
    r"tribune|herald|star|journal|gazette|reuters|new (?:york|delhi)|service|the|die|der|das)\b|\.(?:com|net|org|de)\b",
    re.I,
).search
PUBLISHER_WORDS = re.compile(r"^(?:the|die|der|das|redaktion)|(?:online|redaktion|staff|team|ev|gmbh|de|com)$")
NOBODY = re.compile(
    r"admin\w*|(?:no )?authors?|agenc(?:y|ies)|agenturen|datum|date|foto|kategorie|この記事.*|autor\w*|staff|"
    r"user|unknown|anonymous|guest|gast|none|null|undefined|redaktion|redacción|"
    r"rédaction|redazione|redakcja|редакция|by|von|follow|share|email|twitter|facebook|jr|sr|phd|md|more|mehr|"
    r".*\b(?:min read|comments?|kommentare?|posts|articles|beiträge|about|über|view|profile|subscribe|updated|"
    r"leave|published|photo|foto|bild|getty|images)\b.*",
    re.I,
).fullmatch
PARTICLES = frozenset("von van der den de del della di da do dos das du la le el al bin ibn ter ten zu y af av".split())
