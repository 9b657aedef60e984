"""What links, letterheads and the names of standing files say, as against headlines."""

import re

from newsbeat.text.lazy_patterns import compile_lazily

_SIZE = r"\d[\d.,]*\s?(?:[kmкм]i?[bбo]|[km]bytes?|bytes|k)\b"
_DETAIL = rf"(?:pdf|{_SIZE}|\d+ (?:pages?|seiten|p[aá]ginas?))"
_NOTE = compile_lazily(
    rf"\s*[(\[（【](?=[^()\[\]]*?(?<![a-z]){_DETAIL})[^()\[\]（）]{{0,80}}[)\]）】]|"
    r"\s*\(?(?:link )?opens in (?:a )?new (?:window|tab)\)?",
    re.I,
)
_NOTE_AT_END = compile_lazily(
    rf"(?<! in| to| as| of| on)(?:[\s,|·:/–—-]{{1,4}}(?:{_DETAIL}|download))+[\s.]*\Z|\.pdf\Z", re.I
)
_NOTE_AT_START = compile_lazily(
    r"\A(?:(?:pdf|download)\s?[:|–—-]\s*|PDF\s+(?=[A-ZÀ-Þ])|[^\w\"'“„«‘¿¡(\[（「『【$€£#]+)", re.I
)
_NAMES_PDF = compile_lazily(r"(?<![a-z])pdf(?![a-z])", re.I)
_OFFER_WORDS = frozenset(
    """download downloads pdf read view open get see print save more full text the this a as in here click
    file document version format copy press release statement judgment judgement decision opinion ruling order
    report summary story article details link attachment english en de fr es herunterladen öffnen lesen mehr
    als zum zur dokument datei volltext weitere infos pressemitteilung urteil deutsch télécharger lire le la
    communiqué presse voir français descargar ver leer el nota prensa archivo documento scarica il comunicato
    baixar downloaden pobierz скачать открыть завантажити ダウンロード 下载 下載 다운로드 تحميل הורדה""".split()
)
_DOWNLOADS = compile_lazily(
    r"pdf|download|herunterladen|t[ée]l[ée]charg|descarg|scarica|baixar|pobierz|скача|завантаж|ダウンロード|下[载載]|다운로드|تحميل",
    re.I,
)
_LABELS = (
    r"(?:joint |official )?(?:press|news|media)[ -]?(?:releases?|statement|notice|advisory|information|summary|note|"
    r"office|kit|pack)|dossier de presse|pressemappe|"
    r"for (?:immediate )?(?:release|publication)|immediate release|embargo(?:ed)?(?: until)?|"
    r"(?:presse|medien)[ -]?(?:mitteilung|information|erklärung|meldung|aussendung|stelle)|"
    r"communiqu[ée](?: de presse)?|(?:nota|comunicado|bolet[ií]n) de (?:prensa|imprensa)|comunicato stampa|persbericht|"
    r"pressmeddelande|pressemeddelelse|pressemelding|lehdistötiedote|(?:komunikat|informacja) prasow[ay]|"
    r"tisková zpráva|"
    r"bas[ıi]n (?:bülteni|aç[ıi]klamas[ıi]|duyurusu)|прес+-рел[иі]з|δελτ[ίι]ο τ[ύυ]που|プレスリリース|ニュースリリース|"
    r"報道(?:発表)?資料|報道関係者?各位|新[闻聞]稿|보도\s?자료|بيان صحفي|הודעה לעיתונות"
)
_LABEL = compile_lazily(rf"(?:\W*(?:{_LABELS}))+(?:\W*(?:n[or°º]\b\.?)?\s*\d[\d/.-]*)?\W*", re.I)
_KINDS = compile_lazily(
    r"(?:statement|notice|news|judge?ment|opinion|order|decision|announcement|urteil|beschluss|draft|summary|abstract|"
    r"contents|introduction|background|im namen des volkes|approved judge?ment|au nom du peuple français)\W*",
    re.I,
)
_BODIES = (
    "ministry|department|office|court|tribunal|council|commission|agency|authority|government|parliament|bureau|board|"
    "bank|university|republic|embassy|institute|committee|directorate|service|police|association|trust|state|city|"
    r"\w*ministerium|\w*gericht(?:shof)?|\w+amt|\w*regierung|minist[eè]re|minist[eé]rio|ministero|cour|corte|conseil|"
    "gobierno|république|министерство|суд|وزارة|משרד"
)
_INSTITUTION = compile_lazily(
    rf"(?:\S+ ){{0,4}}(?:{_BODIES})(?: (?:of|for|für|des?|der|du|del|della|da|do)(?: \S+){{1,6}})?|"
    r"(?:république|وزارة|משרד|министерство)(?: \S+){1,3}|"
    r"\S{1,12}(?:省|庁|部|局|委員会|委员会|裁判所|法院|株式会社|부|청)",
    re.I,
)
_STANDING = compile_lazily(
    r"(?P<before>(?:\S+ ){0,4}?)(?:rate ?cards?|(?:advertising|ad|subscription) (?:rates|prices)|media ?(?:kit|pack|"
    r"dat[ae]n?)|"
    r"price ?list|(?:application|registration|order|request|complaints?|claim|consent|entry|booking|nomination|"
    r"membership|feedback|declaration|accreditation|subscription) forms?|terms (?:and|&|of) (?:conditions|use|service|"
    r"sale|business)|"
    r"(?:privacy|cookies?|data protection) (?:policy|notice|statement)|accessibility statement|"
    r"code of (?:conduct|ethics)|(?:ethics|editorial|community) (?:guidelines|standards|policy|code)|"
    r"organi[sz]ation(?:al)? chart|organigramm?e?|(?:schedule|table) of (?:fees|charges)|fee schedule|opening hours|"
    r"(?:lunch|dinner|canteen|restaurant|drinks) menu|floor plan|user (?:guide|manual)|\w*formular|\w*preisliste|"
    r"\w*geschäftsbedingungen|agb|datenschutz(?:erklärung|hinweise)|speise(?:plan|karte)|grille tarifaire|"
    r"conditions générales|tarifas)(?: (?:for|of|to|für|zur|zum|de) .{1,60}|[ ,:–-]+\(?(?:valid|gültig|version|"
    r"v?\d).{0,30})?\W*|"
    r"(?:form [a-z]{0,4}-?\d|form for|application for an? (?:\w+ ){0,3}(?:licen[cs]e|permit|grant|pass)\W*$|"
    r"formula(?:ire|rio?) |antrag auf ).*",
    re.I,
)
_SUBJECT = compile_lazily(r"(?:subject|re|betreff|betr\.|objet|asunto|assunto|oggetto|betreft) ?: *(?=\S)", re.I)
_SALUTATION = compile_lazily(
    r"(?:Dear|Sehr geehrter?|Liebe[rs]?|Mesdames|Messieurs|Madame|Monsieur|Ch[eè]re?s?|Estimad[oa]s?|Gentile|Geachte)"
    r"\b.{0,70}[,:]|Dear(?: [A-Z][\w.'’-]*){1,4}"
)
_HAS_VERB = compile_lazily(r" (?:\w+(?:[^s\W]s|ed)|to|will|new|on|over) |^\w+[^s\W]s \w", re.I)
_LONGEST = 300


def without_file_notes(text: str) -> str:
    """A link's text less what it says of the file, such as "(PDF, 40 KB)", and less an icon."""
    text = _NOTE.sub("", text[:_LONGEST]).strip()
    return _NOTE_AT_START.sub("", _NOTE_AT_END.sub("", text)).strip()


def names_pdf(text: str) -> bool:
    return bool(_NAMES_PDF.search(text))


def offers_download(text: str) -> bool:
    return bool(_DOWNLOADS.search(text))


def is_only_an_offer(text: str) -> bool:
    """Such as "Download the press release", which says nothing of what is in it."""
    return _OFFER_WORDS.issuperset(re.findall(r"[^\W\d_]+", text.lower()))


def is_standing_file(name: str) -> bool:
    """Whether it names a rate card, a form, terms or the like. A headline that speaks of one has a verb."""
    found = _STANDING.fullmatch(name) if len(name) < _LONGEST else None
    return found is not None and not _HAS_VERB.search(found["before"] or "")


def is_label(text: str) -> bool:
    """Such as "PRESS RELEASE No 12/26"."""
    return len(text) < _LONGEST and bool(_LABEL.fullmatch(text) or _KINDS.fullmatch(text))


def without_label(text: str) -> str:
    """For "Press release: Ferry fares rise" and "Subject: Ferry fares"."""
    if subject := _SUBJECT.match(text):
        return text[subject.end() :]
    found = _LABEL.match(text[:_LONGEST])
    is_apart = found and (found[0].rstrip()[-1] in ":|–—-" or (found[0].isupper() and not text.isupper()))
    return text[found.end() :] if found and is_apart else text


def is_subject_line(text: str) -> bool:
    return bool(_SUBJECT.match(text))


def is_salutation(text: str) -> bool:
    return bool(_SALUTATION.fullmatch(text))


def after_label(text: str) -> str:
    return _LABEL.sub("", text[:_LONGEST])


def names_an_institution(text: str) -> bool:
    """And says nothing of it, as a letterhead does."""
    words = text.split()
    has_a_verb = sum(word.islower() and len(word) > 3 for word in words) > (0 if text.isascii() else 2)
    return len(text) < _LONGEST and bool(_INSTITUTION.fullmatch(text)) and not has_a_verb
