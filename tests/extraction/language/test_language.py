import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract
from newsbeat.extraction.language import _detector as detector
from newsbeat.extraction.language._choice import is_a_language, language_of
from newsbeat.extraction.language._codes import locale_of

from support.paper import as_html, story

TEXTS = {
    "en": "The ferry will sail to the outer islands again from Monday, the council said, after repairs that took "
    "most of the winter and cost far more than had been planned.",
    "de": "Die Fähre soll ab Montag wieder zu den äußeren Inseln fahren, teilte die Gemeinde mit. Die Reparatur hat "
    "fast den ganzen Winter gedauert und war teurer als geplant.",
    "pt": "O barco volta a ligar as ilhas a partir de segunda-feira, anunciou a câmara, depois de uma reparação que "
    "durou quase todo o inverno e custou muito mais do que o previsto.",
    "sv": "Färjan ska åter gå till de yttre öarna från och med måndag, uppger kommunen. Reparationen har tagit nästan "
    "hela vintern och blev mycket dyrare än vad man hade räknat med.",
    "nn": "Ferja skal gå til dei ytre øyane att frå måndag, seier kommunen. Reparasjonen har teke nesten heile "
    "vinteren, og vart mykje dyrare enn dei hadde rekna med.",
    "hr": "Trajekt će od ponedjeljka ponovno voziti prema vanjskim otocima, priopćila je općina. Popravak je trajao "
    "gotovo cijelu zimu i stajao je mnogo više nego što je bilo predviđeno.",
    "id": "Kapal feri akan kembali berlayar ke pulau-pulau terluar mulai hari Senin, kata pemerintah daerah, setelah "
    "perbaikan yang memakan waktu berbulan-bulan dan biaya yang besar.",
    "ast": "El barcu va volver a les islles dende'l llunes, anunció'l conceyu, depués d'una igua que duró casi tol "
    "iviernu y que costó muncho más de lo que taba previsto.",
    "uk": "Пором знову ходитиме до віддалених островів із понеділка, повідомила міська рада. Ремонт тривав майже всю "
    "зиму і коштував значно більше, ніж планували.",
    "he": "המעבורת תשוב להפליג אל האיים הרחוקים החל מיום שני, כך מסרה המועצה, לאחר תיקון שנמשך כמעט כל החורף.",
    "te": "సోమవారం నుంచి దీవులకు పడవ సేవలు మళ్లీ ప్రారంభమవుతాయని అధికారులు తెలిపారు. మరమ్మతులకు చాలా సమయం పట్టింది.",
    "zh": "市政府表示，前往外岛的渡轮将从星期一起恢复运营。维修工程持续了整个冬天，费用远远超过了原来的计划。",
    "ko": "시는 외곽 섬으로 가는 여객선이 월요일부터 다시 운항한다고 밝혔다. 수리는 겨울 내내 이어졌다.",
}


@pytest.fixture(autouse=True, scope="module", params=["gcld3", "py3langid"])
def each_library(request):
    pytest.importorskip(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(detector, "guess", detector.by_cld3 if request.param == "gcld3" else detector.by_langid)
        yield


def read(lang, *texts, head="", url="https://gazette.example/1"):
    article = extract(story(body=as_html(texts), lang=lang, head=head), url)
    return article.language, article.sources.get("language")


@pytest.mark.parametrize("declared", ["", "en-US", "el", "fr", "utf-8", "jp"])
@pytest.mark.parametrize("language", ["de", "pt", "uk", "he", "te", "zh", "ko"])
def test_the_text_decides_where_the_page_declares_another_language_or_none(declared, language):
    assert read(declared, TEXTS[language]) == (language, "text")


@pytest.mark.parametrize(
    ("declared", "language"), [("el", "en"), ("or", "en"), ("se", "sv"), ("br", "pt"), ("kr", "ko")]
)
def test_english_and_the_language_of_a_country_whose_code_was_declared_are_told(declared, language):
    assert read(declared, TEXTS[language]) == (language, "text")


@pytest.mark.parametrize(
    ("declared", "text"),
    [("nn", "nn"), ("nb", "nn"), ("no", "nn"), ("da", "nn"), ("hr", "hr"), ("bs", "hr"), ("sr", "hr"), ("ms", "id"),
     ("id", "id"), ("ast", "ast"), ("pcm", "en")],
)  # fmt: skip
def test_a_declared_language_stays_beside_a_neighbour_or_if_the_detector_lacks_it(declared, text):
    assert read(declared, *[TEXTS[text]] * 3) == (declared, "page")


@pytest.mark.parametrize(
    "text", ["Ferry. Orchard.", "12 - 7, 3 - 4, 15 - 15, 8 - 2, 11 - 9, 6 - 6, 14 - 1, 0 - 3, 7 - 7, 5 - 2"]
)
def test_a_text_that_shows_no_language_leaves_what_is_declared(text):
    assert (read("fi", text), read("", text)) == (("fi", "page"), (None, None))


@pytest.mark.parametrize("at", range(5))
@pytest.mark.parametrize("declared", ["de", "en", ""])
def test_a_quotation_in_another_language_does_not_decide(declared, at):
    texts = [TEXTS["de"]] * 4
    assert language_of([*texts[:at], TEXTS["en"], *texts[at:]], [declared] if declared else []) == "de"


def test_filler_text_leaves_what_is_declared():
    filler = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore. "
    assert read("de", filler * 4) == ("de", "page")


def test_other_metadata_says_which_of_the_neighbours_it_is():
    head = '<meta property="og:locale" content="bs_BA">'
    assert read("en", *[TEXTS["hr"]] * 3, head=head) == ("bs", "meta:og:locale")


def test_dates_are_read_in_the_order_of_the_template_s_language():
    article = extract(story('<p class="date">04/03/2026</p>', as_html([TEXTS["en"]]), lang="el"))
    assert (article.language, article.published) == ("en", "2026-03-04")


def test_exchanged_letters_are_no_language_but_capitals_are():
    assert is_a_language(TEXTS["en"].upper())
    assert not is_a_language("".join(chr(ord(each) - 29) if each.isalpha() else each for each in TEXTS["en"]))


@given(st.lists(st.text(st.characters(), max_size=200) | st.sampled_from(list(TEXTS.values())), max_size=4))
def test_any_text_gives_a_language_s_own_code_or_none(paragraphs):
    language = language_of(paragraphs)
    assert language is None or locale_of(language).language == language


WITH_FALSE_FRIENDS = {
    "tl": "Nagbabala ang Department of Trade and Industry at ang Office of the President laban sa mga negosyanteng "
    "nagtataas ng presyo ng bigas matapos ang bagyo. Ayon sa Bureau of Fisheries and Aquatic Resources at sa "
    "Department of the Interior, magpapatuloy ang pagbabantay sa mga palengke hanggang sa susunod na linggo.",
    "da": "Kommunen har besluttet at lukke to skoler for at have råd til en ny svømmehal i den by, hvor flest børn "
    "bor, oplyser borgmesteren tirsdag aften. Forældrene frygter at skulle have to biler for at få hverdagen til at "
    "hænge sammen, når børnene fremover skal køres til en anden by hver morgen.",
    "ca": "El Govern ha aprovat el pla que para les obres per por de noves esllavissades a la carretera, segons ha "
    "explicat aquest dimarts la consellera. El batlle diu que el poble no para de créixer i que té por que les ajudes "
    "no arribin a temps per a les famílies afectades pels aiguats.",
}


@pytest.mark.parametrize("language", WITH_FALSE_FRIENDS)
def test_words_that_are_spelt_as_in_another_language_do_not_decide(language):
    assert language_of([WITH_FALSE_FRIENDS[language]]) == language


def test_english_titles_in_a_chinese_text_do_not_make_it_english():
    assert language_of([f"{TEXTS['zh'] * 2} Of the Sea and what it has to say {TEXTS['zh']}"] * 8, ["en"]) == "zh"
