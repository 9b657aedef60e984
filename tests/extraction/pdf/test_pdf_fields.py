from datetime import UTC, datetime

import pytest

from newsbeat.extraction import NotStory, Rules, pdf_page, read_page
from newsbeat.records import Entry

from support.paper import paragraphs
from support.pdfs import column, line, pdf, release

URL, NOW = "https://example.org/files/a.pdf", datetime(2026, 4, 20, tzinfo=UTC)
TITLE, TEXT = "Ferry fares rise again in May", paragraphs("fields", 3)
MADE = {"CreationDate": "D:20260302101500Z"}


def read(data, entry=None, rules=None):
    return read_page(pdf_page(data, URL, NOW, entry), rules or Rules())


def linked(text):
    return Entry(URL, text, of_link=True)


def test_the_letterhead_the_label_and_the_typist_are_no_part_of_the_record():
    article = read(release(TITLE, TEXT, info={"Title": "Microsoft Word - pr12.docx", "Author": "Osk Tarn"})).article
    assert (article.title, article.authors, article.published) == (TITLE, [], "2026-03-04")
    assert article.body == "\n\n".join(TEXT) and not article.partial


@pytest.mark.parametrize(
    ("info", "entry", "title", "source"),
    [
        ({"Title": "Fares go up"}, linked("Fares are to rise in May"), "Fares are to rise in May", "link"),
        ({}, Entry(URL, "Fares are to rise in May (PDF, 40 KB)"), "Fares are to rise in May", "feed"),
        ({"Title": "Fares go up"}, linked("Download"), "Fares go up", "pdf:title"),
        ({"Title": "Microsoft Word - pr12.docx"}, None, None, None),
        ({"Title": "Ministry of Transport"}, None, None, None),
    ],
)
def test_a_file_without_a_heading_is_named_by_its_link_or_else_its_metadata(info, entry, title, source):
    article = read(release("", TEXT, info=info), entry).article
    assert (article.title, article.sources.get("title")) == (title, source)


def test_the_link_tells_the_title_from_larger_type():
    page = [line("Your harbour and your future", y=70, size=22), line(TITLE, y=120, bold=True), *column(TEXT)]
    assert read(pdf([page]), linked("Ferry fares rise again")).article.title == TITLE


@pytest.mark.parametrize(
    ("dateline", "opening", "day"),
    [
        ("Berlin, den 4. März 2026", "", "2026-03-04"),
        ("Date: 03/04/2026", "", "2026-03-04"),  # the file's own date settles the order
        ("Published 4 March 2026", "", "2026-03-04"),
        ("", "EASTWATER, March 4, 2026 – ", "2026-03-04"),
        ("", "On 9 January 2026 a ferry ran aground. ", "2026-03-02"),
        ("Hearing: 9 January 2026", "", "2026-03-02"),
        ("4 March", "", "2026-03-02"),
    ],
)
def test_a_dateline_dates_it_and_a_date_in_a_sentence_does_not(dateline, opening, day):
    assert read(release(TITLE, [opening + TEXT[0], *TEXT[1:]], dateline, info=MADE)).article.published == day


def test_the_feed_dates_it_after_the_text_and_before_the_file():
    entry = Entry(URL, TITLE, datetime(2026, 3, 6, 9, tzinfo=UTC))
    dates = [read(release(TITLE, TEXT, shown, info=MADE), entry).article.published for shown in ("4 March 2026", "")]
    assert dates == ["2026-03-04", "2026-03-06T09:00:00+00:00"]
    assert read(release(TITLE, TEXT, "")).article.published is None


def test_a_byline_names_the_author():
    article = read(release(TITLE, ["By Wren Quill and Osk Tarn", *TEXT])).article
    assert (article.authors, article.body) == (["Wren Quill", "Osk Tarn"], "\n\n".join(TEXT))


def test_selectors_are_neither_applied_nor_missed():
    rules = Rules({"title": ("p",), "authors": (".byline",)})
    article = read(release(TITLE, TEXT), rules=rules).article
    assert article.title == TITLE and rules.missed(article) == []


def test_markup_in_the_text_stays_text():
    text = 'The sign read <script>alert("x")</script> & nothing more, which nobody on the quay could explain.'
    page = pdf_page(release(TITLE, [text], info={"Title": '"><script>'}), URL, NOW, None)
    assert b"<script" not in page.html and read_page(page, Rules()).article.body == text


def test_a_rate_card_is_no_story_unless_a_feed_lists_it():
    data = release("Advertising rates 2026", TEXT)
    assert (read(data).not_story, read(data, Entry(URL, "New rates")).not_story) == (NotStory.STANDING_PAGE, None)
