import random

import pytest

from newsbeat.extraction import Rules, pdf_page, read_page
from newsbeat.records import Entry

from support.paper import paragraphs
from support.pdfs import column, line, pdf

URL, TITLE, TEXT = "https://example.org/a.pdf", "Ferry fares rise again in May", paragraphs("documents", 3)
HEADING = line(TITLE, size=15)
LETTERHEAD = [line("Rt Hon Mary Quill MP", y=40, bold=True), line("Councillor Osk Tarn of Eastwick", y=65)]


def read(pages, link=None):
    entry = Entry(URL, link, of_link=True) if link else None
    return read_page(pdf_page(pdf(pages), URL, None, entry), Rules()).article


@pytest.mark.parametrize("link", [None, "Letter from Rt Hon Mary Quill MP on fares"])
def test_a_letter_without_a_heading_is_not_named_after_its_sender(link):
    article = read([[*LETTERHEAD, line("Dear Mr Tarn,", y=120), *column(TEXT)]], link)
    assert (article.title, article.body) == (link, "\n\n".join(["Dear Mr Tarn,", *TEXT]))


@pytest.mark.parametrize("mark", ["Subject: ", "Betreff: ", "Objet : "])
def test_a_letter_is_named_by_its_subject_line(mark):
    assert read([[*LETTERHEAD, line(mark + TITLE, y=95), line("Dear Mr Tarn,", y=120), *column(TEXT)]]).title == TITLE


def test_a_cover_that_is_only_a_label_leaves_the_title_to_the_next_page():
    article = read([[line("DOSSIER DE PRESSE", y=300, size=24)], [HEADING, *column(TEXT)]])
    assert (article.title, article.body) == (TITLE, "\n\n".join(TEXT))


@pytest.mark.parametrize(
    ("cover", "link", "title"),
    [
        (["Annual Report", "2025"], "Harbour Trust annual report 2025", None),
        (["QUILL FERRIES LIMITED", "and", "TARN"], "Quill Ferries Limited v Tarn", None),
        ([TITLE, "2025"], "Auditors warn of dearer crossings", TITLE),
    ],
)
def test_the_link_names_a_file_whose_cover_has_only_fragments(cover, link, title):
    page = [line(text, y=200 + 90 * at, size=22 - 4 * at) for at, text in enumerate(cover)]
    assert read([page, column(TEXT)], link).title == (title or link)


def test_a_page_number_just_below_a_footnote_is_left_out():
    foot = [line("* Fares are in the prices of 2026.", y=764, size=8), line("Page 1", y=773, size=8)]
    body = read([[HEADING, *column(TEXT), *foot]]).body
    assert "prices of 2026" in body and "Page" not in body


@pytest.mark.parametrize("seed", range(12))
def test_a_last_column_of_a_few_lines_is_read_last(seed):
    chance = random.Random(seed)
    text = ["The board met on Monday and put up all of the fares.", *TEXT[:2], chance.choice(["ENDS", "It is so."])]
    lines, few = column(text, letters=36), chance.randint(1, 3)
    moved = [line(each[0], 320, each[2] - lines[-few][2] + 150) for each in lines[-few:]]
    assert read([[HEADING, *lines[:-few], *moved]]).body.split() == " ".join(text).split()


def test_a_block_below_two_columns_is_read_after_both():
    words = TEXT[0].lower().replace(".", "") + " " + TEXT[1].lower().replace(".", "") + "."
    lines = column([words], letters=36)
    half = (len(lines) + 1) // 2
    right = [line(each[0], 320, each[2] - 12 * half) for each in lines[half:]]
    below = [line("Press office", y=lines[half - 1][2] + 18, bold=True)]
    assert read([[HEADING, *lines[:half], *right, *below]]).body == f"{words}\n\nPress office"


@pytest.mark.parametrize(
    ("first", "last", "word"), [("flood", "resilient", "flood-resilient"), ("under", "pinning", "underpinning")]
)
def test_a_noun_keeps_its_hyphen_before_a_long_adjective(first, last, word):
    text = f"After the flood, and under the new law, the board will pay for the {first}-\n{last} works in the harbour."
    assert word in read([[HEADING, *column([text, *TEXT])]]).body


@pytest.mark.parametrize(
    "embargo", ["Strictly embargoed until Wednesday 4 March 2026", "Sous embargo jusqu'au 4 mars 2026 midi"]
)
def test_a_release_without_a_dateline_is_dated_by_its_embargo(embargo):
    assert read([[line(embargo, y=60, bold=True), HEADING, *column(TEXT)]]).published[:10] == "2026-03-04"
