import random

import pytest

import newsbeat

from support.paper import paragraphs
from support.pdfs import WIDTH, column, line, pdf

TITLE = "Ferry fares rise again in May and the islands object"
TOP = [line(TITLE, y=100, size=15, bold=True)]
TEXT = paragraphs("layout", 8)


def read(*pages, **options):
    return newsbeat.extract(pdf(list(pages), **options), "https://example.org/a.pdf")


def body(*pages, **options):
    return read(*pages, **options).body.split("\n\n")


def flowed(texts, columns, rows, **style):
    """Pages of so many columns and rows."""
    letters = 80 // columns - 2
    lines, pages, top = column(texts, x=0, y=0, letters=letters, **style), [], 0
    for at, (text, x, y, *_) in enumerate(lines):
        place, row = divmod(at, rows)
        top = top if row else y
        if not row and place % columns == 0:
            pages.append([])
        pages[-1].append(line(text, 60 + x + place % columns * (letters + 3) * WIDTH * 10, 150 + y - top))
    return pages


@pytest.mark.parametrize("seed", range(40))
def test_the_words_come_in_order_whatever_the_columns_pages_and_order_of_drawing(seed):
    chance = random.Random(seed)
    texts = paragraphs(f"flow {seed}", chance.randint(5, 14))
    style = chance.choice([{}, {"gap": 0, "indent": "   "}])
    pages = flowed(texts, chance.randint(1, 3), chance.randint(12, 36), **style)
    for number, page in enumerate(pages, 1):
        page += [line(f"Page {number} of {len(pages)}", 250, 800)] + [line("Harbour Board", y=45)] * (number > 1) * (
            len(pages) > 2
        )
        page += TOP * (number == 1)
        chance.choice([chance.shuffle, list.reverse, lambda lines: lines.sort(key=lambda each: each[2])])(page)
    article = read(*pages, turned=chance.random() < 0.3)
    assert (article.title, article.body.split()) == (TITLE, " ".join(texts).split())
    assert all(each.endswith(".") for each in article.body.split("\n\n"))


def test_a_paragraph_goes_on_past_a_footnote_and_a_running_head():
    first = column(
        [
            "The board met on Monday and agreed that the fares for all of the routes to the\n"
            "outer islands would rise by a tenth, although the members for the north had"
        ]
    )
    first += [line("1", 60 + 78 * 6, 146, 7), line("1", 60, 697, 6), line("Minutes of the board.", 64, 700, 8)]
    second = column(["asked for a delay until the summer.", TEXT[0]], y=100)
    margins = [[line("Harbour Board", y=45), line(f"- {number} -", 280, 810)] for number in (1, 2)]
    assert body(TOP + first + margins[0], second + margins[1]) == [
        "The board met on Monday and agreed that the fares for all of the routes to the[1] outer islands would rise by "
        "a tenth, although the members for the north had asked for a delay until the summer.",
        TEXT[0],
        "[1] Minutes of the board.",
    ]


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("govern-", "ment", "government"),
        ("infra\xad", "structure", "infrastructure"),
        ("high-", "est", "highest"),
        ("long-", "term", "long-term"),
        ("publicly-", "owned", "publicly-owned"),
        ("Baden-", "Württemberg", "Baden-Württemberg"),
        ("COVID-", "19", "COVID-19"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("roll-", "on", "roll-on"),
        ("example.org/ferry/", "fares", "example.org/ferry/fares"),
        ("oﬃ-", "ce", "office"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_the_word_has_it(end, start, whole):
    before, after = "The roll-on ferry was the subject of a debate in the", "that went on into the night."
    assert body(TOP + column([f"{before} {end}\n{start} {after}"])) == [f"{before} {whole} {after}"]


def test_lists_tables_and_subheadings_keep_their_shape():
    rows = [("Route", "Old fare", "New fare"), ("North Pier", "4.50", "5.00"), ("Outer islands", "12.00", "13.20")]
    page = TOP + column(TEXT[:1]) + [line("What changes", y=300, bold=True)]
    page += column(
        [
            "• Fares rise on all of the routes that the board runs, and on those which it\n  lets to others",
            "• Passes stay as they are",
        ],
        y=320,
        gap=0,
    )
    page += [
        line(cell, 60 + 150 * at, 380 + 14 * number) for number, row in enumerate(rows) for at, cell in enumerate(row)
    ]
    assert body(page)[1:] == [
        "What changes",
        "Fares rise on all of the routes that the board runs, and on those which it lets to others",
        "Passes stay as they are",
        *map(" | ".join, rows),
    ]
    marked = newsbeat.extract(pdf([page]), markdown=True).body
    assert "## What changes\n\n- Fares rise" in marked and "| North Pier | 4.50 | 5.00 |" in marked


def test_an_address_beside_the_text_is_not_read_into_it():
    beside = column(["Harbour Board\n1 Quay Street\nEastwater"], x=450, y=153, size=7)
    assert body(TOP + column(TEXT[:2], letters=58) + beside) == [
        *TEXT[:2],
        "Harbour Board",
        "1 Quay Street",
        "Eastwater",
    ]


def test_japanese_lines_are_joined_without_a_space():
    text = "国土交通省は本日、新しい橋の開通を発表しました。地域の人々の生活を支える重要な道路となる見込みです。"
    article = read([line("新しい橋が開通します", size=16), *column([f"{text[:20]}\n{text[20:40]}\n{text[40:]}"])])
    assert (article.title, article.body, article.language) == ("新しい橋が開通します", text, "ja")


def test_hebrew_is_read_from_the_right_and_its_numbers_from_the_left():
    lines = ["משרד התחבורה הודיע היום על פתיחת הגשר החדש בעיר בעלות של", "250 מיליון שקלים, והשר בירך על כך."]
    drawn = [text[::-1].replace("052", "250") for text in lines]
    page = [line(text, 500 - 6 * len(text), 150 + 12 * at) for at, text in enumerate(drawn)]
    article = read([line("הגשר החדש נפתח לתנועה"[::-1], 300, size=16), *page])
    assert (article.title, article.body, article.language) == ("הגשר החדש נפתח לתנועה", " ".join(lines), "he")
