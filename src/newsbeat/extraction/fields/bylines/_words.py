"""The words, in lower case, that stand in bylines and are not names."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PHOTO_AGENCIES = _words("getty images shutterstock imago unsplash alamy istock flickr pixabay pexels wikimedia")
WEEKDAYS = _words(
    "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag freitag samstag "
    "sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado السبت "
    "lunedì martedì mercoledì giovedì venerdì maandag dinsdag woensdag donderdag vrijdag zaterdag zondag senin selasa "
    "rabu kamis jumat sabtu minggu понедельник вторник четверг пятница воскресенье "
    "الأحد الاثنين الإثنين الثلاثاء الأربعاء الخميس الجمعة"
)
RECENT_DAYS = _words("today yesterday heute gestern aujourd'hui ontem oggi ieri vandaag gisteren сегодня вчера")
SHORT_WEEKDAYS = _words("mon tue tues wed thu thur thurs fri sat sun")
PARTICLES = _words(
    "عبد أبو ابو بن von van der den de del della di da do dos das du la le el al bin binti ibn ter ten zu y i af av "
    "dela delos des los las degli dei dal dalla vom zur ben binte ould"
)
CONJUNCTIONS = _words(
    "and und et y e en og och i a ja és și и та і й και ve dan và with mit avec con sowie & + و और และ"
)
HONORIFICS = _words("dr prof mr mrs ms rev sir dipl ing med mag د")
DEGREES = _words("jr sr phd md mba mph msc bsc ma ba ms bs rn rd rdn jd esq cpa cfa cfp dvm vmd cpp dds do pe ii iii")

_JOBS = _words(
    "editor correspondent reporter writer columnist contributor journalist analyst critic producer photographer "
    "commentator director professor intern manager specialist founder cofounder ceo cto president officer attorney "
    "engineer consultant strategist marketer educator researcher expert copywriter blogger anchor presenter lecturer "
    "anwalt rechtsanwalt gründer redakteur chefredakteur korrespondent volontär redacteur rédacteur rédactrice "
    "verslaggever journaliste correspondant corresponsal redactor periodista repórter jornalista giornalista inviato "
    "inviata muhabiri корреспондент обозреватель редактор журналист кореспондент مراسل مراسلة محرر خبرنگار כתב כתבת "
    "संवाददाता mitarbeiter envoyé enviado enviada correspondente colunista columnista corrispondente редакторка "
    "журналістка"
)
JOBS = _JOBS | {job + ending for job in _JOBS for ending in ("s", "in", "e", "en", "a", "ka") if len(job) > 5}
# They stand before a job, and are not part of the name that stands before them.
RANKS = _words(
    "senior chief deputy associate assistant political special staff managing executive contributing foreign business "
    "national former freelance digital news sr lead principal guest content"
)
STAFF = _words("staff team editors editorial desk newsroom redaktion redacción rédaction redazione redactie redação")
ORGANISATIONS = STAFF | _words(
    "news online press presse media magazin magazine university institute illustrierte gmbh inc ltd llc agency radio "
    "wire chronicle studio centre center council tv times post daily tribune herald star journal gazette reuters "
    "service services group company blog network bureau association foundation department ministry project marketing "
    "corporation jazeera bee dispatch observer sentinel courier enquirer inquirer telegraph guardian globe examiner "
    "bulletin"
)
ARTICLES = _words("the die der das")
LEGAL_FORMS = _words("gmbh inc ltd llc plc ag")
IS_A_COMPOUND_ORGANISATION = re.compile(
    r"redaktion|zeitung|stiftung|verband|\bnews(?!om)|\bpresse|\be\. ?v\b|\bnew (?:york|delhi)|"
    r"\.(?:com|net|org|de)\b|[报報网網社]$|新闻|新聞|通信|編集部|编辑部|뉴스|일보|신문|[부팀]$"
).search
# As in "Wren Quill, San Diego".
IS_A_PLACE = re.compile(
    r"(?:los|las|san|são|santa|new|north|south|east|west|united|tel|buenos|cape|kuala|middle|port|fort) |"
    r"hong kong|abu dhabi|rio de"
).match
AGENCIES = _words(
    "reuters afp ap dpa apa sda ansa efe pti ians ani upi kna epd sid anp belga ntb tt stt ritzau čtk pap mti lusa "
    "dha iha aa tass xinhua yonhap kyodo bernama antara aap bloomberg"
)

# No name is just one of these,
NOT_NAMES = _words(
    "agency agencies agencias agências agences agenturen datum date kategorie category staff user unknown anonymous "
    "anonym guest gast none null undefined default webmaster root test name redaktion redacción rédaction redazione "
    "redactie redação redakcja редакция by von top home info text more blog news team editorial bio in on at am the "
    "佚名 匿名 管理员 管理人 編集部 관리자 array nachrichten noticias notícias"
)
NOT_NAMES |= WEEKDAYS | SHORT_WEEKDAYS | RECENT_DAYS
# and none has one of these in it.
NOT_IN_NAMES = _words(
    "admin administrator author authors autor autorin autoren auteur follow following share shares email e-mail print "
    "twitter facebook linkedin instagram whatsapp pinterest learn show load mehr read reading comment comments "
    "kommentar kommentare posts articles beiträge artikel about über view views profile subscribe updated leave "
    "published posted bio weitere informationen photo photos foto fotos bild getty images image contact save listen "
    "login sign menu search newsletter advertisement anzeige sponsored uncategorized allgemein contents categories "
    "tags all minutes teilen drucken monday tuesday wednesday thursday friday saturday montag dienstag mittwoch "
    "donnerstag samstag user undefined author_name authorname "
    "في من إلى على أن عن التي الذي در به از که را است של את על עם में की के है से ने"
)
# These begin a phrase, or stand within one. At the end they may be a name, as in Vietnamese.
NOT_BEFORE_NAMES = _words("by our your my this these how what why when to is are not")
# In Vietnam, Norway or Nigeria these are names as well.
NAMES_TOO = _words("my to are monday friday saturday")
SURNAMES_TOO = _words("read post press star day bee")  # after a given name
# The person under one of these answers questions, and did not write the story.
CONTACTS = _words("contact contacts kontakt pressekontakt ansprechpartner ansprechpartnerin contacto contato contatti")
# What follows one of these is no longer the name.
AFTER_NAMES = _words(
    "for under à in on at am für aus pour para updated published posted last is ist hat veröffentlicht aktualisiert "
    "leave view follow filed via special publié modifié mis publicado actualizado atualizado pubblicato aggiornato "
    "gepubliceerd bijgewerkt publicerad uppdaterad publisert oppdatert udgivet julkaistu opublikowano publikováno "
    "yayınlanma güncelleme опубликовано обновлено опубліковано null il"
)
# In Arabic "and" is the letter و, joined to the next word. These names begin with that letter by themselves.
NAMES_WITH_WAW = _words("وليد وائل وسام وفاء وداد وحيد وسيم وهبة وهيب وجدي وديع وردة وئام ولاء وصفي وضاح وجيه وحید ولی")
