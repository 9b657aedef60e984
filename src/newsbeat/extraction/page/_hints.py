"""What an element's tag, class and id say about its purpose. Hints are bits, because they are tested by the million."""

import re
from string import ascii_letters

(
    BODY, LEAD, TITLE, AUTHOR, DATE, UPDATED, TOPIC, CRUMB, META, CAPTION, SHARE, RELATED, PROMO, SIDEBAR, BIO,
    MENU, HEADER, FOOTER, COMMENTS, HIDDEN, PAYWALL, STORY, SITE, EMBED, FORM, TOOLS, CONSENT, GALLERY, OFFSCREEN,
    FOLDING, CARD, LIVE,
) = (1 << bit for bit in range(32))  # fmt: skip
BITS = 32
# What is HIDDEN may be shown at a click. What is OFFSCREEN too is for screen readers, or floats by the pointer.
_NEVER_SHOWN = HIDDEN | OFFSCREEN

# Parts of a page that are not the story, wherever they stand.
CLUTTER = SHARE | RELATED | PROMO | SIDEBAR | BIO | MENU | FOOTER | COMMENTS | CRUMB | TOOLS | CONSENT

# A word that ends in * also stands for all that begin so. The words are those of many sites, in many languages.
_WORDS = {
    BODY: "body content text txt prose richtext rte wysiwyg copy articlebody articletext articlecontent storybody "
    "storytext entrycontent postbody postcontent bodytext paragraph inhalt texte texto cuerpo corps testo tresc",
    LEAD: "standfirst lead lede leadtext leadin intro introduction dek deck subtitle subheadline subhead subheading "
    "subline summary excerpt abstract chapo chapeau vorspann einleitung anleser untertitel entradilla bajada subtitulo "
    "perex ingress sommario spot description sapo",
    TITLE: "title headline heading hed titel titre titulo titolo ueberschrift",
    AUTHOR: "author* byline* writer* reporter* journalist* autor* auteur* firma verfasser redakteur yazar creator "
    "contributor* signature",
    DATE: "date dates time timestamp datetime dateline datum fecha tarih "
    "published submitted pubdate pubtime publishdate "
    "publishtime datepublished postdate posttime posted created publication",
    UPDATED: "updated update modified datemodified lastmod lastupdated edited aktualisiert",
    TOPIC: "tags tag taglist topic topics keyword* categor* cat cats rubri* kategor* etiquet* schlagw* thema themen "
    "temas labels articlesection",
    CRUMB: "breadcrumb* crumb* bread breadcrumblist brotkrumen ariane rootline topicpath pankuzu",
    META: "meta metadata postmeta postmetadata info infos details postinfo",
    CAPTION: "caption* figcaption credit credits copyright lightbox photo foto image img picture figure "
    "bildunterschrift bildtext legende video player",
    CAPTION
    | GALLERY: "gallery galerie galeria galleria galerij galleri galeri slideshow slides slider carousel swiper "
    "photogallery fotogal* bildergalerie fotostrecke bilderstrecke diaporama",
    SHARE: "share* sharing social* addthis addtoany teilen partage* compartir follow like likes",
    RELATED: "related* recommend* recirc* popular* trending mostread readmore morestories similar "
    "suggest* outbrain taboola recent weitere mehr empfehlung* verwandt* relacionad* correlat* also readnext "
    "upnext next prev previous",
    RELATED | CARD: "card cards teaser* latest more",  # as a live blog's entries and a list's items are called too
    PROMO: "ad ads adv advert* adsense adslot adunit adbox dfp werbung anzeige publicidad publicite reklam* sponsor* "
    "promo* banner newsletter* subscri* signup optin cta donat* abo marketing affiliate mailchimp",
    SIDEBAR: "sidebar* aside rail seitenleiste widgets",
    BIO: "bio biography authorbox authorbio vita",
    MENU: "nav navi navbar navigation menu* submenu megamenu mainmenu mainnav topnav subnav topbar offcanvas drawer",
    HEADER: "header today masthead siteheader pageheader",
    FOOTER: "footer sitefooter pagefooter foot colophon",
    COMMENTS: "comment comments commentlist commentform disqus respond kommentar kommentare commentaires comentarios "
    "commenti komentarze yorumlar reacties leserkommentare responses discussion diskuse talkback",
    HIDDEN: "hidden hide invisible",
    # These count only within the names of _OFF_THE_SCREEN.
    OFFSCREEN: "sr sronly srtext visual* screen* offscreen invisible assistive* hid* accessib* only tooltip* rollover "
    "popover hovercard",
    FOLDING: "accordion* akkordeon accordeon collaps* expandable faq* tabpanel spoiler",
    LIVE: "live liveblog* liveticker* newsblog directo diretta",
    PAYWALL: "paywall* regwall paygate",
    STORY: "article articles story post entry hentry artikel news blog main",
    SITE: "site global",
    EMBED: "embed* tweet twitter instagram oembed",
    TOOLS: "toolbar tools actions pagination pager paging print noprint btn button buttons rating vote feedback search "
    "login modal popup dialog overlay tooltip dropdown disclaimer toc skip nocontent",
    CONSENT: "cookie* consent* gdpr dsgvo cmp privacy",
}
_EXACT: dict[str, int] = {}
for _hint, _words in _WORDS.items():
    for _word in _words.split():
        _EXACT[_word] = _EXACT.get(_word, 0) | _hint
_STEM = re.compile("|".join(word[:-1] for word in _EXACT if word.endswith("*"))).match
_PHRASES = {"d-none": HIDDEN, "is-hidden": HIDDEN, "u-hidden": HIDDEN, "widget-area": SIDEBAR}
_OFF_THE_SCREEN = re.compile(
    r"(?<![a-z])(?<!not-)(?:sr[-_]?(?:only|text)|show-for-sr|visual(?:ly)?[-_]?hid|hid(?:den|e)[-_]?visually|"
    r"screen[-_]?reader|off[-_]?screen(?![-_]?(?:nav|menu|wrap|cont))|element-invisible|assistive[-_]?text|"
    r"(?:a11y|accessib[a-z]+)[-_]?(?:hid|only|text)|"
    r"(?:tooltip|rollover|popover|hovercard)[a-z_-]*?(?:text|content|block|body|popup)$)"
).search
# Names that say nothing of their element, though they hold one of the words: the prefixes of Adobe's and Kadence's
# components, HubSpot's fields, Ghost's cards, and what is hidden on small screens alone.
_IDLE_PREFIXES = ("cmp-", "kt-adv-", "hs_cos_", "kg-")
_IDLE_PART = re.compile(
    r"^cmp-(?=[a-z])|^kt-adv-|^hs_cos_wrapper.*|^kg-(?:card|callout|toggle).*|"
    r"(?<=-)hid(?:den|e)[-_](?:on[-_])?(?:mobile|phone|tablet|small|xs|sm|print).*"
)
_MOVED_OR_CLIPPED = re.compile(
    r"clip:rect\((?:[01](?:px)?,?){4}\)|clip-path:inset\((?:50|100)%|"
    r"(?:^|;)(?:left|right|top|margin-left|text-indent):-(?:\d{4}|999|\d{3}r?em)"
).search
_NO_SIZE = re.compile(r"(?:^|;)(?:width|height):[01](?:px)?(?=[;!]|$)").findall


BY_TAG = {
    "article": STORY, "main": STORY, "aside": SIDEBAR, "nav": MENU, "menu": MENU, "header": HEADER, "footer": FOOTER,
    "figure": CAPTION, "figcaption": CAPTION, "time": DATE, "form": FORM, "dialog": TOOLS,
    "address": AUTHOR,
}  # fmt: skip
BY_ROLE = {
    "main": STORY, "article": STORY, "complementary": SIDEBAR, "navigation": MENU, "menu": MENU, "menubar": MENU,
    "banner": HEADER | SITE, "contentinfo": FOOTER | SITE, "dialog": TOOLS, "alertdialog": TOOLS, "search": TOOLS,
    "button": TOOLS, "tooltip": TOOLS, "toolbar": TOOLS, "tabpanel": FOLDING,
}  # fmt: skip

# Classes that tell of a state, of a style or of what a story is about, and not what the element is.
_NO_HINT = re.compile(
    r"(?:has|is|with|without|no|not|show|enable|format|status|type|tone|u|bg|font|border|overflow)[-_]|"
    r"(?:tag|category|section|topic)-(?!(?:list|links?|name|label|title|items?|cloud|container|wrapper|content)\b)|"
    r"text-(?!(?:block|content|body|container|wrapper)\b)|(?:hidden|hide|visible)[-_]|"
    r"subscribers?[-_](?:only|content|preview)$"
).match
_ALIGNS = re.compile(r"(?:\w++-)+content-\w+$").match
_UNFOLDS = re.compile(r"(?:read|show|see)[-_]?more", re.I).search  # the rest of a text, and no further story
_MODIFIER = re.compile(r"--|[-_](?:has|with|without|no)[-_]").search
# Only a name with one of these words is tried against the patterns above.
_QUALIFIERS = frozenset(
    "has is with without no not show enable format status type tone u bg font border overflow tag category section "
    "topic text hidden hide visible content cmp kt hs kg css none area subscriber subscribers".split()
)
_QUALIFIED = 1 << BITS
_ODD = _QUALIFIED | OFFSCREEN | HIDDEN | FOLDING | RELATED | EMBED
_ONLY_LETTERS = bytes(code if chr(code) in ascii_letters else ord(" ") for code in range(256))
_MAYBE_A_HASH = re.compile(
    r"^css-[a-z]*\d[a-z\d]*|(?<![^\W_])(?=[a-z\d]*[A-Z])(?=[A-Z\d]*[a-z])[^\W_]{5,8}(?![^\W_])", re.A
)
_REMEMBERED = 30_000
_LONGEST_NAME = 299
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall


class _HintsByNames(dict[str, int]):
    """Faster to ask than lru_cache, and a page asks some thousand times."""

    def __missing__(self, names: str) -> int:
        hints = 0
        for name in names.split():
            if name in self:
                hints |= self[name]
            elif len(name) < _LONGEST_NAME:
                found = self[name] = _of_name(name)
                hints |= found
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(names) < _LONGEST_NAME:
            self[names] = hints
        return hints


def of_style(style: str) -> int:
    """For the value of a style attribute. Opacity says nothing, since text that fades in begins with none."""
    style = style.lower()
    if not ("none" in style or "hidden" in style or "clip" in style or ":-" in style or ": -" in style):
        return 0
    style = style.replace(" ", "")
    is_moved = ("clip" in style or ":-" in style) and _MOVED_OR_CLIPPED(style)
    if is_moved or ("overflow:hidden" in style and len(_NO_SIZE(style)) > 1):
        return _NEVER_SHOWN
    return HIDDEN if "display:none" in style or ";visibility:hidden" in f";{style}" else 0


def _of_name(name: str) -> int:
    if ":" in name or "[" in name:  # those mark a utility class
        return 0
    hints = 0
    for letters in name.encode("ascii", "replace").translate(_ONLY_LETTERS).split():
        hints |= _BY_LETTERS[letters]
    if not hints or (not hints & _ODD and "--" not in name and name.islower()):
        return hints
    if not (hints := hints & ~_QUALIFIED) or name in _PHRASES:
        return _PHRASES.get(name, 0)
    if hints & OFFSCREEN and _OFF_THE_SCREEN(name.lower()):
        return _NEVER_SHOWN
    if (hints & HIDDEN or name.startswith(_IDLE_PREFIXES)) and (telling := _IDLE_PART.sub("", name)) != name:
        return BY_NAMES[telling]
    hints &= ~OFFSCREEN
    if (
        hints
        and (not name.islower() or name.startswith("css-"))
        and (meant := _MAYBE_A_HASH.sub(_unless_a_hash, name)) != name
    ):
        return BY_NAMES[meant]
    if not hints or _NO_HINT(name) or ("-content-" in name and _ALIGNS(name)):
        return 0
    if hints & FOLDING and "faq" in name.lower():
        hints &= ~(RELATED | TOOLS | MENU)  # questions and answers, on cards or in drawers
    if hints & RELATED and hints & BODY and _UNFOLDS(name):
        hints = hints & ~RELATED | FOLDING
    if hints & EMBED:
        hints &= ~(SHARE | CAPTION)  # a post from a social network, quoted in the story
    modifier = _MODIFIER(name, 1)
    return BY_NAMES[name[: modifier.start()]] if modifier else hints


def _unless_a_hash(found: re.Match[str]) -> str:
    """A generated name such as "jAdN5" spells a short word by chance, among scraps that no person would write."""
    text = found[0]
    if "-" in text:
        return ""
    words = _WORD(text)
    scraps = any(len(word) == 1 or word.isupper() for word in words)
    return "" if scraps and len(words) > 2 - any(map(str.isdigit, text)) and max(map(len, words)) <= 3 else text


class _HintsByLetters(dict[bytes, int]):
    """For a run of letters, which capitals may divide into words."""

    def __missing__(self, letters: bytes) -> int:
        hints, text = 0, letters.decode()
        for word in (text,) if letters.islower() else map(str.lower, _WORD(text)):
            hints |= _EXACT.get(word, 0) | _QUALIFIED * (word in _QUALIFIERS)
            if stem := _STEM(word):
                hints |= _EXACT[stem[0] + "*"]
        if len(self) >= _REMEMBERED:
            self.clear()
        self[letters] = hints
        return hints


_BY_LETTERS = _HintsByLetters()
BY_NAMES = _HintsByNames()  # for the value of a class, id or itemprop attribute
