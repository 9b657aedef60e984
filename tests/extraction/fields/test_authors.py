import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.extraction._document import Document
from newsbeat.extraction.fields._authors import RANKER, candidates
from newsbeat.extraction.fields._names import names_in
from newsbeat.markup import parse
from newsbeat.records import Entry

from support.clock import START
from support.paper import as_html, paragraphs

URL = "https://gazette.example/news/1"
TEXT = as_html(paragraphs("authors"))
WREN, OSK, IDA = "Wren Quill", "Osk Tarn", "Ida Vale"
CHINESE = "渡轮公司表示，外岛航线将在下月恢复，每天往返四班，票价保持不变，岛上居民可以提前一周在码头购票。"
JAPANESE = (
    "離島を結ぶフェリーが来月から運航を再開する。運賃は据え置かれ、島民は一週間前から港で切符を買うことができる。"
)
KOREAN = "외딴섬을 잇는 여객선이 다음 달부터 하루 네 차례 다시 운항한다. 주민은 일주일 전부터 표를 살 수 있다."


def link(name, folder="author"):
    return f'<a href="/{folder}/{name.lower().replace(" ", "-")}">{name}</a>'


def data(author):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", "author": author})}</script>'


def html_of(top="", *, text=TEXT, end="", head="", site="The Gazette"):
    return (
        f'<html><head><title>Ferry service returns</title><meta property="og:site_name" content="{site}">{head}</head>'
        f"<body><main><article><h1>Ferry service returns</h1>{top}<div class='story-body'>{text}</div>{end}</article>"
        "</main></body></html>"
    )


def authors_of(*parts, entry=None, **named):
    """As collection reads them, which must be as `extract` does."""
    html = html_of(*parts, **named)
    names = read_page(slim_page(html.encode(), URL, START, entry, Rules()), Rules()).article.authors
    assert entry or extract(html, URL).authors == names
    return names


@pytest.mark.parametrize(
    "beside",
    [
        "<time>March 3, 2026</time>",
        "<span>3 March 2026</span>",
        "<span>Tuesday</span>",
        "<span>Harbour Bureau Chief</span>",
        "<small>Data Wrangler</small>",
        '<a href="/alerts">Get Alerts</a>',
        "<button>Notify Me</button>",
        '<a href="/islands">Outer Islands</a>',
        f"<span>Reviewed by</span> {link(OSK)}",
        f"<span>Photos:</span> {link(OSK)}",
    ],
)
@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize("line", [f"<div>By {link(WREN)}", f'<div class="byline"><span>{WREN}</span>'])
def test_the_next_element_is_no_part_of_the_name(line, gap, beside):
    assert authors_of(f"{line}{gap}{beside}</div>") == [WREN]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (f"<p>By {WREN} March 3, 2026</p>", [WREN]),
        ("<p>By Ida May 3 March 2026</p>", ["Ida May"]),
        (f"<p>By {WREN} ● Outer Islands ● 4 min read</p>", [WREN]),
        (f"<p>By {WREN}, PhD, and {OSK}</p>", [WREN, OSK]),
        (f"<p>By {WREN}, {OSK}, and {IDA}</p>", [WREN, OSK, IDA]),
        (f"<p>By {link(WREN)}, {link(OSK)}, &amp; {link(IDA)}</p>", [WREN, OSK, IDA]),
        (f"<p>By {link(WREN)}{link(OSK)}</p>", [WREN, OSK]),
        (f"<p>By {link(WREN)} and {OSK}</p>", [WREN, OSK]),
        (f"<p>By {WREN} in Port Ellen and {OSK} in Oban</p>", [WREN, OSK]),
        (f"<p>By {link(WREN)} <i>Transport editor</i> and {link(OSK)}</p>", [WREN, OSK]),
        ("<p>By <span>Wren</span> <span>Quill</span></p>", [WREN]),
        ('<p>By <a href="/author/1"><b>Mary Wren</b> <b class="last-name">Quill</b></a></p>', ["Mary Wren Quill"]),
        ("<p>By <!-- -->Wren A. Quill<!-- --> | <!-- -->Islands</p>", ["Wren A. Quill"]),
        ("<p>By Wren Quill, Jr.</p>", [WREN]),
        ("<p>By Alan Read</p>", ["Alan Read"]),
        ("<p>By Trà My and Osk Pressman</p>", ["Trà My", "Osk Pressman"]),
        ("<p>By Jae-in Sun</p>", ["Jae-in Sun"]),
        ("<p>By Sunita More</p>", ["Sunita More"]),
        ("<p>By Emily Post</p>", ["Emily Post"]),
        ("<p>Por Inés Ortega y Gasset</p>", ["Inés Ortega y Gasset"]),
        ("<p>Par Jeanne d'Arcy et Luc de la Rive</p>", ["Jeanne d'Arcy", "Luc de la Rive"]),
        (f"<p>BY {WREN.upper()} AND {OSK.upper()}</p>", [WREN.upper(), OSK.upper()]),
        (f"<p>Story and photos by {WREN}</p>", [WREN]),
        (f"<div>Written by</div><ul><li>{link(WREN)}<li>{link(OSK)}</ul>", [WREN, OSK]),
        (f"<div>By</div><div>{WREN}</div><div>Outer Islands</div>", [WREN]),
        (f"<p>Posted in {link('Boats', 'category')} by {link('wquill')}</p>", ["wquill"]),
        (f"<p>Autor: Rechtsanwalt {link(WREN)}</p>", [WREN]),
        (f"<p>{WREN} | Senior Writer | March 3, 2026</p>", [WREN]),
        (f'<p><img class="avatar" src="a.png"> {WREN} · March 3, 2026</p>', [WREN]),
        ("<p>Hannah Quill</p>", ["Hannah Quill"]),
        ('<p>By <a href="/author/1">Wren Quil<span>l</span></a></p>', [WREN]),
        (f"<p>By {WREN}, San Diego</p>", [WREN]),
        (f"<p>By {WREN} and {OSK} Associated Press</p>", [WREN, OSK]),
        (f"<p>By {WREN} Tuesday, March 3, 2026</p>", [WREN]),
        (f"<p>By {WREN} Tue 3 Mar 2026</p>", [WREN]),
        (f"<p>By: {WREN} and {OSK} Posted: 3 March</p>", [WREN, OSK]),
        (f"<p>By {WREN} • Hannah Tarn • Outer Islands</p>", [WREN, "Hannah Tarn"]),
        (f"<p>Von unserem Korrespondenten {WREN}</p>", [WREN]),
        ("<p>Por María del Carmen García de la Torre Ruiz</p>", ["María del Carmen García de la Torre Ruiz"]),
        (f'<div class="author"><div>Outer Islands</div><div class="name">{WREN}</div></div>', [WREN]),
        (f'<div class="byline"><a href="/isles">Outer Islands</a> <a rel="author" href="/w">{WREN}</a></div>', [WREN]),
        (f'<ul class="authors"><li>{WREN}<li>{OSK}</ul>', [WREN, OSK]),
        (f'<div class="authors">{link(WREN)}<p>Reporter</p>{link(OSK)}<p>Data Reporter</p></div>', [WREN, OSK]),
        ("<p>By Gazette Staff</p>", ["Gazette Staff"]),
        ("<p>By Reuters</p>", ["Reuters"]),
    ],
)
def test_a_byline_gives_all_its_names_whole(top, names):
    assert authors_of(top) == names


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("كتب ـ هاني النجار", ["هاني النجار"]),
        ("كتبت- منى حداد:", ["منى حداد"]),
        ("كتب: خالد وليد منصور وهاني النجار", ["خالد وليد منصور", "هاني النجار"]),
        ("بقلم / هاني النجار - تصوير: منى حداد", ["هاني النجار"]),
        ("كتب : هاني النجار الثلاثاء، 03 مارس 2026", ["هاني النجار"]),
        ("دبي: أحمد عبد الرحمن النجار", ["أحمد عبد الرحمن النجار"]),
        ("القاهرة - هاني النجار", ["هاني النجار"]),
        ("كتب الوزير رسالة إلى البرلمان", []),
        ("نویسنده: مریم کریمی و رضا نوری", ["مریم کریمی", "رضا نوری"]),
        ("מאת דנה לוי ויואב כהן", ["דנה לוי", "יואב כהן"]),
        ("लेखक: रीना शर्मा और अमित वर्मा", ["रीना शर्मा", "अमित वर्मा"]),
        ("रीना शर्मा द्वारा", ["रीना शर्मा"]),
        ("Edited By: Rina Sharma | Updated: 3 March 2026", ["Rina Sharma"]),
        ("โดย สมชาย ใจดีมาก และ มาลี ทองสุข", ["สมชาย ใจดีมาก", "มาลี ทองสุข"]),
        ("Текст: Вера Пёрышкина, Ян Ольхович Фото: Глеб Ярцевич", ["Вера Пёрышкина", "Ян Ольхович"]),
        ("Подготовила Вера Пёрышкина", ["Вера Пёрышкина"]),
        ("Haber: Işıl Demir - Fotoğraf: Can Aksoy", ["Işıl Demir"]),
        ("Elif DEMİR / İZMİR", ["Elif DEMİR"]),
        ("Penulis: Sari Wulan | Editor: Joko Santoso", ["Sari Wulan"]),
        ("di Gaia Remo", ["Gaia Remo"]),
        ("Γράφει η Μαρία Νικολάου", ["Μαρία Νικολάου"]),
        ("本报记者 周雨桐 陈默 北京报道", ["周雨桐", "陈默"]),
        ("記者周雨桐／台北報導", ["周雨桐"]),
        ("周雨桐／台北報導", ["周雨桐"]),
        ("作者：佚名", []),
        ("文｜周雨桐 编辑｜陈默", ["周雨桐"]),
        ("作者：张三 李四", ["张三", "李四"]),
        ("记者 周雨桐 摄", []),
        ("责任编辑：陈默", []),
        ("取材・文＝高橋 和夫", ["高橋 和夫"]),
        ("文／佐々木 花子　写真／森田一郎", ["佐々木 花子"]),
        ("編集委員 森田一郎", ["森田一郎"]),
        ("森田一郎記者", ["森田一郎"]),
        ("박도윤·최하린 기자", ["박도윤", "최하린"]),
        ("기자명 박도윤 기자 (doyun@gazette.example)", ["박도윤"]),
        ("워싱턴=박도윤 특파원", ["박도윤"]),
        ("사회부 박도윤 선임기자", ["박도윤"]),
        ("사진=박도윤 기자", []),
    ],
)
def test_bylines_are_read_as_each_language_writes_them(line, names):
    assert authors_of(f"<div>{line}</div>") == names


@pytest.mark.parametrize(
    ("before", "sentence", "after", "names"),
    [
        ("本报讯（记者 周雨桐 通讯员 陈默）", CHINESE, "", ["周雨桐"]),
        ("新华社厦门3月3日电（记者周雨桐、欧阳晓月）", CHINESE, "", ["周雨桐", "欧阳晓月"]),
        ("（中央社記者周雨桐台北3日電）", CHINESE, "", ["周雨桐"]),
        ("〔記者周雨桐／澎湖報導〕", CHINESE, "", ["周雨桐"]),
        ("", CHINESE, "（海岛日报记者 周雨桐）", ["周雨桐"]),
        ("本报讯 记者从交通局获悉，", CHINESE, "", []),
        ("记者周三（3日）了解到，", CHINESE, "", []),
        ("【パリ＝森田一郎】", JAPANESE, "", ["森田一郎"]),
        ("", JAPANESE, "（森田一郎、小川さくら）", ["森田一郎", "小川さくら"]),
        ("", JAPANESE, "【森田一郎】", ["森田一郎"]),
        ("", JAPANESE, "（敬称略）", []),
        ("【長崎県】", JAPANESE, "（写真・森田一郎）", []),
        ("(목포=바다뉴스) 박도윤 최하린 기자 = ", KOREAN, "", ["박도윤", "최하린"]),
        ("[바다일보 박도윤 기자] ", KOREAN, "", ["박도윤"]),
        ("", KOREAN, " 박도윤 기자 doyun@gazette.example", ["박도윤"]),
        ("박도윤 기자 등 세 명이 상을 받았다. ", KOREAN, "", []),
        ("", paragraphs("wire")[0], f" (Reporting by {WREN} and {OSK}; Editing by {IDA})", [WREN, OSK]),
        ("OBAN (Reuters) - ", paragraphs("wire")[0], "", ["Reuters"]),
    ],
)
def test_a_dateline_or_a_closing_bracket_names_the_reporters(before, sentence, after, names):
    assert authors_of(text=as_html([before + sentence, *[sentence] * 4, sentence + after])) == names


@pytest.mark.parametrize(
    "parts",
    [
        {"top": '<div class="byline"><a href="#">Print</a> <a href="#">Email</a></div>'},
        {"top": '<div class="byline"><time>March 3, 2026</time> <span>4 min read</span></div>'},
        {"top": "<p>Outer Islands</p><p>March 3, 2026</p>"},
        {"top": "<p>Port Ellen, 3 March 2026</p>"},
        {"top": "<h2>Hannah Quill Takes The Helm</h2>"},
        {"top": "<p>Hannah Quill</p>", "text": f"<p>Quill will lead the ferry company.</p>{TEXT}"},
        {"top": "<p>金融</p><p>2026-03-03 10:00 文化</p>"},
        {"top": '<p><a href="/member/register">Join Today</a></p>'},
        {"text": TEXT + "<ul><li>Hannah Quill<li>Martin Tarn<li>Julia Vale</ul>" + TEXT},
        {"top": f'<div class="author">{OSK}/Getty Images</div>'},
        {"top": f"<p>Photograph by {link(OSK)}</p>"},
        {"top": f'<div class="author">Reviewed by {link(OSK)}</div>'},
        {"top": "<h2>By Sea</h2>"},
        {"end": "<p><b>Further Information</b></p>"},
        {"text": TEXT + "<p><b>Press Contact:</b></p><p>Hannah Quill</p><p>Communications Manager</p>"},
        {"end": f'<div class="comments"><div class="comment-author">{link(OSK)}</div><p>Good news.</p></div>'},
        {"end": f'<div class="related"><h3><a href="/2">Pier shut</a></h3><p>Written by {link(OSK)}</p></div>'},
        {"head": '<meta name="author" content="The Gazette, Oban, Scotland">'},
        {"head": '<meta name="author" content="© Tarn GmbH &amp; Co. KG">'},
        {"head": data({"@type": "Person", "name": "The Gazette"})},
    ],
)
def test_a_page_that_names_no_writer_has_none(parts):
    assert authors_of(**parts) == []


@pytest.mark.parametrize(
    ("parts", "names"),
    [
        ({"head": data(OSK), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data(OSK) + f'<meta name="author" content="{OSK}">', "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data("Hannah Tarn"), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data(OSK), "top": f'<p class="byline">{link(WREN)}</p>'}, [WREN]),
        ({"head": data(OSK), "top": f"<p>By {link(OSK)}</p>", "text": f"<p>By {WREN}</p>{TEXT}"}, [WREN]),
        ({"head": data("webdesk"), "text": f"<p><b>{WREN.upper()}</b></p>{TEXT}"}, [WREN.upper()]),
        ({"head": data(WREN), "text": f"<p><b>OUTER ISLANDS</b></p>{TEXT}"}, [WREN]),
        ({"head": data(WREN), "top": f"<p>By {WREN} and {OSK}</p>"}, [WREN, OSK]),
        ({"head": data([WREN, OSK]), "top": f"<p>By {WREN}</p>"}, [WREN, OSK]),
        ({"head": data("Wren"), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data("wren.quill"), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data(WREN), "top": f"<p>BY {WREN.upper()}</p>"}, [WREN]),
        ({"head": data(WREN), "top": "<p>By Gazette Staff</p>"}, [WREN]),
        ({"head": data(WREN), "top": f"<p>Edited by {OSK}</p>"}, [WREN]),
        ({"head": data(WREN), "end": f"<p>By {OSK}</p>"}, [WREN]),
        ({"head": data("Ministry of Boats and Piers")}, ["Ministry of Boats and Piers"]),
        ({"head": data("AFP, Reuters")}, ["AFP", "Reuters"]),
        ({"head": data(["Tarn Media Inc", WREN])}, [WREN]),
        ({"head": data(WREN), "top": f'<p class="byline">By {link("FerryFan")}</p>'}, [WREN]),
        ({"text": f"{TEXT}<p>Written by {WREN}</p>{TEXT}{TEXT}"}, [WREN]),
        ({"text": f"{TEXT}<p>Written by {WREN}</p>{TEXT}<p>Written by {OSK}</p>{TEXT}"}, []),
        ({"text": f"{TEXT}<p>Author: {OSK}</p>{TEXT}"}, []),
        ({"head": data("Reuters"), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"head": data(WREN), "text": f"<p>OBAN (Reuters) - {paragraphs('wire')[0]}</p>{TEXT}"}, [WREN]),
        ({"top": "<p>By Hannah Quill</p>", "site": "Hannah Quill"}, ["Hannah Quill"]),
        ({"top": "<p>By Blue Harbour</p>", "site": "Blue Harbour"}, []),
        ({"text": f"{TEXT}<p><i>Hannah Quill is a columnist who lives on the islands.</i></p>"}, ["Hannah Quill"]),
        ({"end": f"<h3>About the author</h3><p>{WREN}</p>"}, [WREN]),
        ({"entry": Entry(URL, authors=(OSK,)), "top": f"<p>By {WREN}</p>"}, [WREN]),
        ({"entry": Entry(URL, authors=("wquill",))}, ["wquill"]),
    ],
)
def test_the_best_evidence_decides(parts, names):
    assert authors_of(**parts) == names


def candidates_in(html):
    return candidates(Document(parse(html.encode()), URL, None, None, Rules()))


def test_the_same_names_from_several_sources_are_one_candidate_with_all_their_evidence():
    html = html_of(f"<p>By {link(WREN)}</p>", head=data({"@type": "Person", "name": WREN}))
    [found] = candidates_in(html)
    assert (found.value, found.source) == ([WREN], "json-ld")
    assert {"json_ld", "json_ld_person", "label", "profile_link", "near_headline"} <= set(found.evidence)


WORDS = st.text("bdfgklnprstv", min_size=3, max_size=6).map(lambda letters: f"Qu{letters}o")
PEOPLE = st.lists(st.tuples(WORDS, WORDS).map(" ".join), min_size=1, max_size=4, unique=True)


@given(PEOPLE, st.sampled_from([", ", " and ", ", and ", " & "]), st.booleans(), st.sampled_from(["", " | 3 May 2026"]))
def test_any_list_of_people_is_read_back(people, last_joint, linked, tail):
    shown = [link(name) if linked else name for name in people]
    line = last_joint.join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
    assert authors_of(f"<p>By {line}{tail}</p>") == people


SCRAPS = ["By ", "von ", WREN, "Editor", ", ", " and ", ":", "(", ")", "-", "3", " ", "و", "记者", "周",
          "기자", "박", "【", "】", "＝", "the ", "Team", "Dr. ", "@", "\u200f", "İ"]  # fmt: skip
TAGS = ["<p>", "<br>", '<a href="/author/1">', "</a>", '<span class="author">', "</span>", "<time>", "<div>"]


@given(st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join), st.booleans())
def test_any_text_gives_trimmed_names_without_repeats(text, strict):
    names = names_in(text, set(), strict=strict)
    assert len(set(names)) == len(names)
    assert all(name == name.strip() and unicodedata.category(name[0])[0] == "L" for name in names)


@given(st.lists(st.sampled_from(SCRAPS + TAGS), max_size=20).map("".join))
def test_any_byline_gives_only_evidence_that_has_a_weight(soup):
    found = candidates_in(html_of(soup, text=soup + TEXT + soup, head=data(soup)))
    assert all(each.value and set(each.evidence) <= set(RANKER.weights) for each in found)


@pytest.mark.parametrize(
    "line",
    ["Par {} Publié le 3 mars 2026", "Par {} le 3 mars 2026", "Par {} Mis à jour le 3 mars", "Por {} em 03/03/2026",
     "Por {} Actualizado el 3 de marzo", "di {} Pubblicato il 3 marzo", "Door {} op 3 maart", "Av {} Publicerad 3 mars",
     "By {} BBC News, Lagos", "{} USA TODAY", "By {} Special to The Gazette", "By {} The Gazette", "Politics | {}",
     "Von {} (Text) und Osk Tarn (Fotos)", "De notre envoyée spéciale {}", "Von unserer Mitarbeiterin {}",
     "Exclusive by {}", "As told to {}", "Das Gespräch führte {}", "Autor*in: {}", "Autor:in: {}", "Piše: {}",
     "{} Yesterday", "{} il y a 2 heures", "{} Stand: 03.03.2026", "{} Selasa, 3 Maret", "{}, da CNN",
     "By {}, Port Ellen", "By {}, Oban Courier"],
)  # fmt: skip
def test_the_words_around_a_name_in_one_run_of_text_are_left_out(line):
    assert authors_of(f'<div class="byline">{line.format("Hannah Quill")}</div>') == ["Hannah Quill"]


@pytest.mark.parametrize("name", ["Friday Tarn", "Tom Are Tarn", "Juan dela Vale", "Ahmet Can Efe", "Ana María Para"])
def test_a_name_may_hold_a_common_word(name):
    assert authors_of(f'<div class="byline">By {name}</div>') == [name]


@pytest.mark.parametrize(
    ("stated", "names"),
    [("My Tarn", ["My Tarn"]), ("Are Quill", ["Are Quill"]), (f"wq@gazette.example ({WREN})", [WREN]), ("My Blog", []),
     ("Super User", []), ("undefined undefined", []), ("Array", []), ("a5f3a9c2e11aa4b2b9c1d", [])],
)  # fmt: skip
def test_the_metadata_may_state_an_unusual_name_or_a_program_s_value(stated, names):
    assert authors_of(head=data(stated)) == names


@pytest.mark.parametrize("top", ["<p>Von der Tarn</p>", '<div class="author-description">Licensed Ferry Pilot</div>'])
def test_a_surname_s_particle_is_no_label_and_a_description_no_name(top):
    assert authors_of(top) == []


def test_each_item_under_a_label_gives_its_name_without_its_job():
    items = "".join(f"<li>{link(name)}<span>Reporter</span></li>" for name in (WREN, OSK))
    assert authors_of(f"<div><span>By</span><ul>{items}</ul></div>") == [WREN, OSK]


@pytest.mark.parametrize(
    ("line", "names"), [("Ayşe TARN- Ali VALE/ANKARA", ["Ayşe TARN", "Ali VALE"]), ("Тарнов И.И.", ["Тарнов И.И."])]
)
def test_a_hyphen_after_capitals_parts_names_and_initials_keep_their_stop(line, names):
    assert authors_of(f'<div class="byline">{line}</div>') == names


def test_a_byline_may_share_its_element_with_the_breadcrumbs():
    assert authors_of(f'<div class="breadcrumb"><p><a href="/">Front</a></p><p>By {WREN}</p></div>') == [WREN]
