"""What the sites are written with. In a pattern, N is a noun, P a place, K a number and W a person."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    locale: str
    zone: str
    paper: str
    labels: dict[str, str]
    nouns: list[str]
    syllables: list[str]
    given_names: list[str]
    family_names: list[str]
    sections: list[str]
    desks: list[str]
    titles: list[str]
    sentences: list[str]
    space: str = " "


LABELS = (
    "by|and|author|editor|photo|published|updated|section|desk|tags|also|advert|share|minutes|latest|home|"
    "exclusive|subscribe"
).split("|")


def _language(locale: str, zone: str, paper: str, labels: str, *lists: str, space: str = " ") -> Language:
    named = dict(zip(LABELS, labels.split("|"), strict=True))
    return Language(locale, zone, paper, named, *(each.split("|") for each in lists), space=space)


_ENGLISH = (
    "By|and|Author|Editor|Photo|Published|Updated|Section|Desk|Tags|Read also|Advertisement|Share|min read|Latest|"
    "Home|Exclusive|Subscribe to keep reading",
    "ferry|orchard|council|tunnel|harvest|library|market|festival|bridge|clinic|museum|tramway|quarry|lighthouse|"
    "vineyard|stadium|reservoir|airport|school|theatre|budget|harbour|railway|factory|forest|court|union|canal",
    "ash|bel|cor|dun|el|far|gil|hal|kin|lor|mar|nor|pen|ros|tal|wick|ton|by",
    "Wren|Tobias|Imogen|Callum|Priya|Marcus|Odette|Jun|Mary Ann|Idris",
    "Quillfeather|O'Harrowby|Thistlewood|Okonvale|Marsh-Pellam|van Dorrel|McAlder|Brindlecombe",
    "Politics|Business|Sport|Arts & Culture|Science|Local News|Health|World",
    "Night desk|City desk|Weekend desk",
    '{P} {N} to close after {K} years|"We need the {N}," says {P} {N} chief|{P}: new {N} plan divides the {N}|'
    "Talks on {N} & {N} stall in {P}|Why is the {P} {N} losing its {N}?|{K} jobs at risk as {P} {N} is sold",
    "The {N} in {P} will stay shut for {K} days, while the {N} is repaired.|"
    "{W} said that the {N} had cost more than the {N} and the {N} together.|"
    "About {K} people from {P} signed a letter against the {N}.|"
    "It is not yet clear whether {P} can pay for a {N}, or who would run the {N}.|"
    "Last year the {N} took on {K} staff, most of them from {P}.|"
    "Critics of the {N} point to {P}, where a similar {N} failed.|"
    "A report on the {N} lists {K} faults, and blames the {N} for half of them.|"
    '"Nobody asked us about the {N}," a resident of {P} told the {N}.',
)
LANGUAGES = (
    _language("en_GB", "Europe/London", "The {} Courier", *_ENGLISH),
    _language("en_US", "America/Chicago", "{} Tribune", *_ENGLISH),
    _language(
        "de_DE",
        "Europe/Berlin",
        "{}er Anzeiger",
        "Von|und|Autor|Redaktion|Foto|Veröffentlicht|Aktualisiert|Ressort|Abteilung|Themen|Lesen Sie auch|Anzeige|"
        "Teilen|Min. Lesezeit|Neueste|Startseite|Exklusiv|Jetzt abonnieren und weiterlesen",
        "Fähre|Brücke|Schule|Klinik|Bühne|Messe|Ernte|Bahn|Fabrik|Straße|Bücherei|Gemeinde|Werft|Mühle|Kirche|Halle|"
        "Steuer|Wahl|Feuerwehr|Brauerei|Schleuse|Siedlung",
        "al|ber|dorf|eck|fel|gun|heim|lin|mün|ried|sen|tal|wal|bach",
        "Jörg|Annika|Hans-Peter|Mareike|Özlem|Lutz|Friederike|Timo",
        "Falkenröder|von Erlbach|Weißgruber|Kranzler-Ott|Mühlenhaupt|Dornsiefer|Zwirnbach",
        "Politik|Wirtschaft|Sport|Kultur|Wissen|Aus der Region|Panorama",
        "Spätdienst|Newsdesk|Wochenenddienst",
        "{N} in {P} schließt nach {K} Jahren|„Wir brauchen die {N}“, heißt es in {P}|{P}: Streit um {N} und {N}|"
        "{N} & {N} kosten {P} {K} Millionen|Warum verliert {P} die {N}?",
        "Die {N} in {P} bleibt {K} Tage geschlossen, weil die {N} saniert wird.|"
        "{W} sagte, die {N} habe mehr gekostet als die {N}.|"
        "Rund {K} Menschen aus {P} haben gegen die {N} unterschrieben.|"
        "Noch ist nicht klar, ob {P} eine {N} bezahlen kann und wer die {N} betreibt.|"
        "Kritiker der {N} verweisen auf {P}, wo eine ähnliche {N} scheiterte.|"
        "Ein Gutachten über die {N} nennt {K} Mängel, die auch die {N} betreffen.",
    ),
    _language(
        "es_ES",
        "Europe/Madrid",
        "Diario de {}",
        "Por|y|Autor|Edición|Foto|Publicado|Actualizado|Sección|Mesa|Etiquetas|Lee también|Publicidad|Compartir|"
        "min de lectura|Lo último|Inicio|Exclusiva|Suscríbete para seguir leyendo",
        "escuela|fábrica|cosecha|biblioteca|feria|clínica|carretera|presa|estación|plaza|bodega|mina|huelga|obra|"
        "piscina|muralla|orquesta|lonja|granja|reforma",
        "al|bra|ca|dor|es|fuen|gra|lla|mon|na|pe|ri|sa|vi",
        "María José|Íñigo|Lucía|Andrés|Nuria|Joaquín|Paloma|Unai",
        "Valdeolmo|de la Peñuela|Arrizaga Montel|Castañar|Robledal Ibáñez|Quintanero|Zubialde",
        "Política|Economía|Deportes|Cultura|Ciencia|Sociedad|Medio Ambiente",
        "Mesa de noche|Mesa central|Fin de semana",
        "La {N} de {P} cierra tras {K} años|«Necesitamos la {N}», dicen en {P}|{P}: la {N} divide a la {N}|"
        "¿Por qué pierde {P} su {N}?|{K} empleos en riesgo en la {N} de {P}",
        "La {N} de {P} seguirá cerrada {K} días, mientras se repara la {N}.|"
        "{W} dijo que la {N} ha costado más que la {N}.|"
        "Unas {K} personas de {P} firmaron una carta contra la {N}.|"
        "Aún no se sabe si {P} puede pagar una {N}, ni quién llevará la {N}.|"
        "Los críticos de la {N} señalan a {P}, donde fracasó otra {N}.|"
        "Un informe sobre la {N} enumera {K} fallos y culpa a la {N}.",
    ),
    _language(
        "ru_RU",
        "Asia/Yekaterinburg",
        "{} сегодня",
        "Текст:|и|Автор|Редактор|Фото|Опубликовано|Обновлено|Рубрика|Отдел|Теги|Читайте также|Реклама|Поделиться|"
        "мин чтения|Последние новости|Главная|Эксклюзив|Оформите подписку, чтобы читать дальше",
        "мост|завод|театр|рынок|музей|паром|вокзал|бюджет|стадион|парк|порт|тоннель|совет|суд|канал|фестиваль|"
        "аэропорт|урожай|лицей|карьер",
        "бе|во|гор|да|зар|ка|лин|мо|но|ре|сла|тов|ям",
        "Артём|Ильдар|Глеб|Тимур|Савва|Матвей|Родион|Ян",
        "Верещагов|Полуденный|Кривоозёров|Ольхович|Зимогоров|Тальников-Рей|Ярцевич",
        "Политика|Экономика|Спорт|Культура|Наука|Происшествия|Городская среда",
        "Ночная смена|Служба новостей|Выпуск выходного дня",
        "В городе {P} закроют {N} на {K} дней|«Нам нужен {N}», — говорят в селе {P}|{P}: {N} и {N} ждут денег|"
        "Почему {P} теряет {N}?|{P} получит {K} млн на {N}",
        "В городе {P} на {K} дней закроют {N}, пока ремонтируют {N}.|"
        "{W} заявил, что {N} обошёлся дороже, чем {N}.|"
        "Около {K} жителей села {P} просят сохранить {N}.|"
        "Пока не ясно, сможет ли {P} оплатить {N} и кто получит {N}.|"
        "Критики напоминают, что {P} уже потерял {N} и {N}.|"
        "Проверка нашла {K} нарушений, и это затронет {N}, а также {N}.",
    ),
    _language(
        "ja_JP",
        "Asia/Tokyo",
        "{}新報",
        "文：|・|筆者|編集|写真|公開|更新|カテゴリ|担当|タグ|あわせて読みたい|広告|シェア|分で読めます|新着|ホーム|独自|"
        "続きは有料会員限定です",
        "図書館|市場|空港|病院|学校|劇場|工場|鉄道|漁港|議会|予算|公園|博物館|水道|商店街|農園|体育館|温泉",
        "青|川|北|島|白|高|野|浜|松|森|山|若",
        "葵|健太|美咲|直樹|千尋|蓮|由紀|悠人",
        "霧島田|朝比川|小鳥沢|星ノ井|風間原|月見里|水無瀬",
        "政治|経済|スポーツ|文化|科学|地域|国際",
        "夜間デスク|報道センター|週末デスク",
        "{P}の{N}、{K}年の歴史に幕を下ろす|「{N}が必要だ」{P}の住民らが訴え|{P}：{N}と{N}の計画で対立続く|"
        "なぜ{P}は{N}を失うのか、現地で聞いた",
        "{P}の{N}は、{N}の改修が終わるまで{K}日間休止する。|{W}氏は、{N}の費用が{N}を大きく上回ったと述べた。|"
        "{P}の住民およそ{K}人が、{N}の廃止に反対する署名を提出した。|"
        "{P}が{N}の費用を負担できるか、誰が{N}を運営するかは決まっていない。|"
        "{N}に関する報告書は{K}件の不備を挙げ、{P}の{N}にも言及した。",
        space="",
    ),
)
