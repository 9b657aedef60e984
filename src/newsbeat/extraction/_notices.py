"""Knows the pages that stand in a story's place: "not found", consent walls, bot checks and login pages."""

import re

from newsbeat.extraction._document import Document
from newsbeat.extraction._text import size_of
from newsbeat.records import Article

# Each is matched against the whole of a title, since a story may well be about a missing page or about privacy.
_NOT_FOUND = re.compile(
    r"\W*(?:oops\W*|sorry\W*|error\W*|fehler\W*|ошибка\W*)?(?:404\W*)?(?:404|404 (?:error|page|fehler)|"
    r"nothing (?:was )?found|(?:(?:this|that|the) )?(?:page|article|story|content|file|nothing)? ?(?:was |"
    r"is )?(?:not found|can.?t be found|(?:could|can) ?not be found|does(?: not|n.t) exist|(?:not|"
    r"no longer) available)|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|"
    r"não) encontrada|pagina (?:non trovata|niet gevonden)|страница не найдена|nie znaleziono strony|页面不存在|"
    r"页面未找到|ページが見つかりません|الصفحة غير موجودة)\W*(?:404\W*)?",
    re.I,
).fullmatch
_WALL = re.compile(
    r"\W*(?:just a moment|one moment,? please|attention required|access denied|(?:403 )?forbidden|"
    r"checking your browser.*|are you (?:a )?(?:robot|human)|(?:please )?verify (?:that )?you are (?:a )?human|"
    r"security check|captcha|before you continue.*|we (?:value|care about|respect) your privacy|cookie (?:consent|"
    r"settings)|(?:please )?(?:log|sign) ?(?:in|up)(?: to .{0,30})?|anmelden|connexion|вход|登录|"
    r"pardon our interruption|human verification|bot (?:check|verification)|request (?:blocked|rejected|"
    r"unsuccessful)|your privacy(?: choices)?|(?:privacy|cookie) (?:gate|wall|preferences)|bevor sie (?:fortfahren|"
    r"zu .* weitergehen)|avant de continuer|antes de continuar|einen moment|un (?:instant|momento)|доступ (?:запрещ|"
    r"ограничен)\w*|iniciar sesión|(?:please )?enable javascript.*|too many requests|service unavailable)\W*",
    re.I,
).fullmatch
_BETWEEN = re.compile(r"\s+[-–—|·:»]+\s+")

# These are looked for in the opening of a short text.
_SAYS_NOT_FOUND = re.compile(
    r"(?:page|article|story|content|address|url) (?:that )?you(?:.re| are| were| have|.ve)? (?:look|request|tr[yi]|"
    r"ask|want).{0,50}(?:not|n.t|no longer|moved|removed|expired)|(?:could|can) ?n.?o?t (?:seem to )?find (?:the|"
    r"that|this|what) (?:page|article|story|you)|(?:this|the requested) (?:page|article|story|url) (?:was|is|does|"
    r"has|could|can) ?(?:not|n.t|no longer|been removed|expired)|(?:seite|"
    r"artikel) .{0,50}(?:nicht (?:mehr )?(?:gefunden|verfügbar|vorhanden)|existiert (?:leider )?nicht)|"
    r"page .{0,40}(?:n.existe (?:pas|plus)|introuvable)|página .{0,40}(?:no|não) (?:existe|se encuentra|"
    r"foi encontrada|está dispon)|pagina .{0,40}(?:non esiste|non è disponibile|bestaat niet)|"
    r"страниц[аы] .{0,40}(?:не найдена|не существует|удалена)|页面.{0,10}(?:不存在|已删除|未找到)|"
    r"ページ.{0,12}見つかりません",
    re.I,
).search
_SAYS_CHECK = re.compile(
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?:.re| are) (?:a |not a )?(?:human|robot|bot)|"
    r"unusual (?:traffic|activity) from|enable (?:javascript and cookies|js and disable)|checking (?:your browser|"
    r"if the site)|you (?:have been|were) blocked|think you (?:were|are) a bot|complete the (?:security check|"
    r"captcha)|press (?:&|and) hold|incident id|ray id|(?:kein roboter|ein mensch) sind|n.êtes pas un robot|"
    r"no eres un robot|вы не робот|人机验证",
    re.I,
).search
_SAYS_CONSENT = re.compile(
    r"\b(?:we|wir|nous|nosotros|nós|noi|wij|мы)\b.{0,60}(?:cookie|куки)|(?:utilizamos|usamos|utilizziamo|"
    r"używamy).{0,40}cookie|(?:this|our) (?:web)?site uses cookies|store (?:and/or|and|or) access information|"
    r"mit werbung (?:und tracking|weiterlesen)|(?:我们|本网站|当サイト).{0,20}cookie",
    re.I,
).search
_AGREES = re.compile(
    r"accept|agree|allow|consent|akzeptier|zustimm|einverstanden|acept|aceit|accett|akkoord|zgadzam|принять|соглас|"
    r"同意|接受",
    re.I,
).search
_ASKS_TO_LOG_IN = re.compile(
    r"(?:log|sign) ?in (?:to|with|below|or)|please (?:log|sign)|must be (?:logged|signed)|melden sie sich|"
    r"bitte anmelden|connectez-vous|inici[ae] sesión|войдите|авторизуйтесь|请登录|ログインして",
    re.I,
).search
_OPENING = 400  # characters
_LONGEST = 2000
_BRIEF = 700
_HEADLINE = 20  # under a shorter title, an offer to log in stands in the place of no story


def is_wall_title(title: str) -> bool:
    """Whether a page with this title is a bot check, a consent wall or a login page."""
    return bool(_WALL(title))


def is_not_found(document: Document, article: Article, *, declared: bool) -> bool:
    size, plain = size_of(article.body or ""), not (declared or article.published)
    if size >= _LONGEST:
        return False
    if any(map(_NOT_FOUND, _titles(document, article, parts=plain))):
        return True
    return plain and size < _BRIEF and bool(_SAYS_NOT_FOUND(article.body or "", 0, _OPENING))


def is_wall(document: Document, article: Article, *, declared: bool) -> bool:
    """A wall may keep the story's metadata. A story about walls has a date, and does not speak as one."""
    text, plain = article.body or "", not (declared or article.published)
    short = size_of(text) < _LONGEST
    if not declared and (short or plain) and any(map(_WALL, _titles(document, article, parts=plain))):
        return True
    if (short or plain) and _SAYS_CONSENT(text, 0, _OPENING) and (plain or text.lower().count("cookie") > 1):
        buttons = document.tree.css("button,input[type=submit],a[role=button],a[class*=btn],a[class*=button]")
        if any(_AGREES(each.attrs.get("value") or each.text()[:60]) for each in buttons[:50]) and not _is_reported(
            text
        ):
            return True
    if not (short and plain) or (article.paywalled and size_of(article.title or "") >= _HEADLINE):
        return False
    asks_for_password = size_of(text) < _BRIEF and _has_login_form(document)
    return asks_for_password or bool(_SAYS_CHECK(text, 0, _BRIEF) and not _is_reported(text))


def _titles(document: Document, article: Article, *, parts: bool) -> list[str]:
    """With `parts`, also the window's title without the site's name."""
    return [article.title or "", document.meta.title, *(_BETWEEN.split(document.meta.title) if parts else ())]


def _is_reported(text: str) -> bool:
    return any(mark in text[:_OPENING] for mark in "“„«") and "cookie" not in text[_OPENING:].lower()


def _has_login_form(document: Document) -> bool:
    """In the text's own element, or with nothing else on the page: many sites have one in a corner of every page."""
    box = document.text.box
    around = (box.parent or box).node if box else document.tree.root
    return (
        around is not None
        and around.css_first("input[type=password]") is not None
        and (bool(_ASKS_TO_LOG_IN(around.text()[:_LONGEST])))
    )
