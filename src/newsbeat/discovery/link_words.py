"""The words by which an address or a link's text tells what it leads to."""

import re
from functools import cache

from newsbeat.text.lazy_patterns import compile_lazily


def _any_of(words: str) -> re.Pattern[str]:
    """A "~" stands for a space. It is compiled late, since a round that finds no listing changed judges no link."""
    return compile_lazily("|".join(words.split()).replace("~", " "))


# A name follows these, so the address lists stories whatever else it holds.
INDEXES = _any_of(
    "tags? authors? autor(?:en|es|e|i)? auteurs? profiles? staff contributors? writers? schlagworte? stichwort "
    "etiquetas? label keywords? etiket tagi mots?-cles?"
)
CATEGORIES = _any_of("sections? categor(?:y|ies|ias?|ie) kategori[ea]? rubri(?:k|c|cs|que|ka) seccion ressort")
# Below these there may be stories as well as further listings.
COLLECTIONS = _any_of("topics? themen thema temas? archives? archiv channel series people dossiers?")
SECTIONS = compile_lazily(f"{CATEGORIES.pattern}|{COLLECTIONS.pattern}")
LISTINGS = compile_lazily(f"{INDEXES.pattern}|{SECTIONS.pattern}")
STORY_FOLDERS = _any_of(
    "(?:news-)?articles? stor(?:y|ies) posts? p entry columns projects interactives? artikel beitrag "
    "meldung(?:en)? nachricht articulos? noticia nota articol[oi] artykul clanek haber statya"
)
NEWS_FOLDERS = _any_of("news press media blog stor articl post release updat aktuel actu notici notizi nieuws nyhet")
LOGOUT = _any_of(
    "(?:log|sign)[-_]?(?:out|off) abmelden ausloggen (?:se-)?deconne(?:xion|cter) cerrar-sesion uitloggen wyloguj "
    "logga-ut"
)
# Pages that do something. No story lies below them.
SERVICES = _any_of(
    "log-?in sign-?(?:in|up) register registration auth sso my-?account account cart checkout search suche "
    "wp-(?:admin|login|json|content|includes) xmlrpc cdn-cgi feeds? rss trackback share print unsubscribe password "
    r"comment-page-\d+ admin preferences? offers purchase anmelden registrieren warenkorb connexion recherche panier "
    "buscar busca cerca zoeken szukaj"
)
STANDING = _any_of(
    r"about(?:-?us)? about-(?:the-)?\w+ who-we-are (?:how-to-)?contacts?(?:-?us)? (?:our-|meet-the-)?(?:team|staff) "
    r"(?:\w+-(?=privacy-(?:policy|notice)))?privacy(?:-?(?:policy|notice|statement|cookies?|and)){0,3} "
    r"cookies?(?:-?(?:policy|settings|notice))? "
    r"terms(?:-?(?:of|and|use|service|conditions|sale)){0,4} tos legal(?:-notices?)? disclaimer copyright imprint "
    r"masthead careers jobs work-(?:for|with)-us advertis(?:e|ing)(?:-with-\w+)? media-?kit subscribe subscriptions? "
    r"(?:e-?(?:mail)?-?)?newsletters?(?:-sign-?up)? donate membership support(?:-us|-our-\w+)? help faqs? site-?map "
    r"accessibility(?:-statement)? (?:user|subscriber|subscription)-agreement mission-statement classifieds contests "
    r"customer-(?:care|service) e-?(?:edition|paper) (?:event-)?calendar submit-(?:an?|your)-[\w-]{1,24} "
    r"(?:editorial|ethics|corrections|community)-(?:policy|guidelines|standards) code-of-(?:conduct|ethics) "
    r"impressum datenschutz(?:-?(?:erkl|hinweis|einstellung|bestimmung|richtlinie|information)\w*)? "
    r"kontakt(?:formular|daten|y|a-oss)? agb abo ue?ber-uns nutzungsbedingungen mediadaten mentions-legales cg[uv] "
    r"qui-sommes-nous abonnement aviso-legal quienes-somos contacto politica-de-(?:privacidad|privacidade|cookies) "
    r"chi-siamo contatti o-nas reklama a-propos nous-contacter quem-somos contato over-ons colofon om-oss regulamin "
    r"polityka-prywatnosci hakkimizda iletisim kunye"
)
# Folders of advertisements that are written as stories.
ADVERTS = _any_of(
    "sponsored(?:-(?:content|posts?|stories|articles?))? (?:paid|partner|branded?|promoted)-?(?:content|posts?) "
    "advertorials? publireportages? contenido-patrocinado conteudo-patrocinado sonderveroeffentlichung(?:en)?"
)
FORMS = _any_of("forms? formulare? formulaires? formularios? modulistica")
SERVICE_HOSTS = _any_of(
    "shop store jobs careers accounts? myaccount login auth sso id abo subscribe subscriptions? help support ads "
    r"advertising mediakit epaper games puzzles coupons? gutscheine? discount\w* vouchers?\w* join donate checkout "
    "classifieds"
)
# How a link's text begins if it asks the reader for something, or offers more of a kind. Neither is a headline.
APPEAL = _any_of(
    r"sign~?up\b subscribe\b become~a~(?:member|subscriber|supporter|sponsor) (?:support|join)~(?:us|our)\b "
    r"donate~(?:now|today) submit~(?:an?|your)~ advertise~with jetzt~(?:abonnieren|anmelden|spenden) abonnez-vous "
    r"s.abonner suscr[ií]b[ae](?:te|se) abbonati assine~ подпи(?:саться|шитесь)"
)
MORE = _any_of(
    r"(?:view|see|show|browse|read|watch|load)~(?:all|more|the~latest)\b (?:mehr|alle|weitere)~(?:zum?|aus|artikel)\b "
    r"(?:lire|voir)~(?:plus|tou\w+)\b toute~l.actu (?:ver|leer|veja|leia)~(?:más|mais|tod[oa]s?)\b "
    r"(?:leggi|vedi)~tutt[eio]\b все~(?:новости|материалы)"
)

_SECTION_NAMES = """
news latest local regional region national nation world international us uk europe africa asia america americas
politics government election elections business economy money finance markets sport sports football soccer basketball
baseball hockey golf tennis cricket rugby culture arts art entertainment music film films movies tv television radio
books life lifestyle living style fashion food drink travel health science tech technology environment climate energy
education schools crime courts justice weather traffic opinion opinions comment editorial editorials columns columnists
letters editor analysis features investigations interviews reviews community events obituaries video videos photo
photos galleries podcast podcasts audio multimedia media blog blogs magazine special specials reports popular most top
stories articles live home homes housing property motors cars society religion history family games horoscopes
coronavirus covid more all and the to of in
nachrichten aktuell aktuelles lokales lokal politik wirtschaft kultur panorama meinung wissen wissenschaft gesellschaft
leben reise gesundheit ratgeber inland ausland welt wetter fussball digital auto blaulicht termine service und
actualite actualites actu politique economie monde societe sante sciences idees opinions meteo faits divers et
noticias actualidad politica economia deportes cultura sociedad mundo internacional nacional espana tecnologia ciencia
salud gente espectaculos especiales sucesos y esporte esportes desporto opiniao saude brasil pais e
notizie cronaca esteri spettacoli attualita salute nieuws binnenland buitenland cultuur opinie
nyheter nyheder uutiset ekonomi debatt urheilu talous wiadomosci kraj swiat polityka gospodarka biznes kultura zpravy
domaci zahranici novosti politika ekonomika obshchestvo proisshestviya mir gundem dunya spor yasam saglik haberler
berita nasional olahraga hiburan
новости политика экономика общество спорт культура мир происшествия новини
"""


@cache
def section_names() -> frozenset[str]:
    """The words that sections are usually named with."""
    return frozenset(_SECTION_NAMES.split())
