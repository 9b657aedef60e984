"""What publishers write around and into a story, in several languages: labels, credits and appeals."""

import re

_END_OF_LABEL = r"(?:\W*$|\s*[:：|>»])"
_POINTERS = (
    r"read (?:more|also|next)|also read|related(?: \w+)?|see also|you (?:may|might) also like|"
    r"recommended (?:stories|articles)|"
    r"more (?:stories|on this \w+)|lesen sie (?:auch|mehr)|mehr zum thema|auch interessant|(?:zum )?weiterlesen|"
    r"(?:à )?lire aussi|(?:lee|lea) también|(?:te|le) puede interesar|leggi anche|читайте (?:также|також)|"
    r"czytaj (?:też|także|również)|baca juga|leia (?:também|mais)|lees ook|läs (?:också|mer)|l[eæ]s også|lue myös|"
    r"ayrıca oku\w*|اقرأ أيض\w+|यह भी पढ़ें|ये भी पढ़ें|関連記事|相关阅读|延伸閱讀|관련 ?기사|about the authors?"
)
_POINTER = re.compile(f"(?:{_POINTERS}){_END_OF_LABEL}").match
_LABEL = re.compile(
    rf"(?:{_POINTERS}|advertisement|anzeige|werbung|publicidad|publicité|pubblicità|реклама|tags?|"
    r"share(?: this)?(?: \w+)?|(?:photo|foto|image|bild|фото)(?:s|\(s\))?|(?:beitrags|titel)bild|"
    r"bild(?:quelle|credit|nachweis)|(?:featured |header |cover )?(?:photo|image)(?: credits?| source)?|"
    r"empfohlener \w+ inhalt|(?:story|article) continues (?:below|after)(?: \w+){0,2})"
    rf"{_END_OF_LABEL}|©|copyright ©?\s*\d",
).match
_CREDIT = re.compile(
    r"(?:\b(?:Photos?|Fotos?|Images?|Bild|Credit|Фото)|写真|撮影|摄影|图片?) ?[:：][^:：.。]{2,60}\.?\)?$"
).search
# What publishers say to their readers after a story, and sometimes in the middle of one.
# Each pattern is tried only where its key stands in the text, which takes a fraction of the time.
_APPEALS = {
    "sign up": r"sign up (?:for|to|here|now)",
    "subscribe": r"subscribe (?:to|now|here|today)",
    "newsletter": r"(?:our|unsere[nm]?|notre|nuestro) (?:\w+ )?newsletter",
    "follow": r"follow (?:us|him|her|me)\b|follow .{0,40} on (?:twitter|facebook|instagram|x\b)",
    "reached at": r"be reached at",
    "contact us": r"contact us at",
    "this ": r"to (?:display|view) this (?:content|video|embed)|this entry was posted",
    "affiliate": r"(?:contains?|includes?|our) affiliate links",
    "commission": r"\b(?:we|i) may (?:earn|receive) an? [\w ]{0,20}commission",
    "download": r"download (?:the|our) [\w ]{0,30}app\b",
    "rights": r"all rights reserved",
    "réservé": r"suite de (?:cet |l.)article est réservée",
    " uns": r"folgen sie uns|unterstützen? (?:sie )?uns",
    "abonn": r"jetzt abonnieren|abonnez-vous",
    "rechte": r"alle rechte vorbehalten",
    "trag wurde": r"dieser (?:eintrag|beitrag) wurde",
    "-nous": r"suivez-nous",
    "í": r"suscríb[ae]|síguenos",
    "подписывайтесь": r"подписывайтесь",
}
_SEARCHES = {key: re.compile(pattern).search for key, pattern in _APPEALS.items()}
_ORDINARY_WORDS = re.compile(r"sign up|subscribe|follow (?:him|her|me|us)$|unterstütz|download").match
_LONGEST_LABEL = 60


def is_label(text: str) -> bool:
    """Or begins with one. Patterns that ignore case take thrice the time."""
    labels = _POINTER if text[-1:] == "?" else _LABEL  # in an interview, the asker may have any name
    return labels(text[:_LONGEST_LABEL].lower()) is not None


def points_elsewhere(text: str) -> bool:
    return _POINTER(text[:_LONGEST_LABEL].lower()) is not None


def ends_in_a_credit(text: str) -> bool:
    return (":" in (end := text[-80:]) or "：" in end) and _CREDIT(end) is not None


def is_appeal(text: str, *, has_link: bool) -> bool:
    text = text.lower()
    matches = [found for key in _SEARCHES if key in text and (found := _SEARCHES[key](text))]
    if not matches:
        return False
    found = min(matches, key=re.Match.start)
    # A story may say that someone refused to sign up. An appeal is an order, or has a link, or speaks of "our".
    ordered = not text[: found.start()].strip() or text[: found.start()].rstrip()[-1] in ".!?:,"
    return ordered or has_link or not _ORDINARY_WORDS(found[0])
