import json
import random
from contextlib import suppress

import pytest

import newsbeat
from newsbeat.extraction import PdfError, PdfProblem, is_pdf, slim_pdf
from newsbeat.extraction.pdf import _child, _conversion

from support.paper import paragraphs
from support.pdfs import PICTURE, bomb, column, line, pdf, release

TITLE, TEXT = "Ferry fares rise again in May", paragraphs("limits", 3)
SOUND = release(TITLE, TEXT)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: pdf([PICTURE, PICTURE]), PdfProblem.SCANNED),
        (lambda: release(TITLE, TEXT, password="secret"), PdfProblem.LOCKED),
        (lambda: SOUND[:600], PdfProblem.DAMAGED),
        (lambda: b"%PDF-1.7\n" + bytes(range(256)) * 20, PdfProblem.DAMAGED),
        (lambda: release(TITLE, TEXT, mapped=False), PdfProblem.GARBLED),
        (lambda: pdf([b""] * (_conversion.MOST_PAGES + 1)), PdfProblem.TOO_LARGE),
        (lambda: bomb(500), PdfProblem.TOO_LARGE),
    ],
)
def test_a_file_without_text_names_its_reason_and_the_next_one_is_read(make, reason):
    with pytest.raises(PdfError) as raised:
        slim_pdf(make())
    assert raised.value.reason is reason and newsbeat.extract(SOUND).title == TITLE


def test_a_file_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(_child, "_MAX_CPU", 0.02)
    with pytest.raises(PdfError, match="takes more than"):
        slim_pdf(pdf([column(TEXT * 3)] * 150))


def test_a_reader_that_was_killed_is_replaced():
    before = slim_pdf(SOUND)
    _child._READER._child.kill()
    assert slim_pdf(SOUND) == before


def test_a_file_with_only_an_owners_password_opens():
    assert newsbeat.extract(release(TITLE, TEXT, password="")).body == "\n\n".join(TEXT)


def test_a_file_that_is_scanned_in_part_or_too_long_is_partial():
    first = [line(TITLE, size=16), *column(TEXT)]
    for rest in ([PICTURE], [b""] * _conversion.PAGES_READ):
        article = newsbeat.extract(pdf([first, *rest]))
        assert (article.body, article.partial) == ("\n\n".join(TEXT), True)
    assert not newsbeat.extract(pdf([first, b""])).partial


def test_a_pdf_is_known_by_its_content():
    assert is_pdf(b"\r\n" + SOUND) and not is_pdf(b"<p>A file begins with %PDF-1.4 and ends after startxref.</p>")
    assert newsbeat.extract(b"<b>Warning</b>: headers already sent\n" + SOUND).title == TITLE


@pytest.mark.parametrize("seed", range(60))
def test_any_lines_anywhere_give_a_record_or_a_reason(seed):
    chance = random.Random(seed)
    texts = [
        *"- • 1. 12 ¹ A é ( \xad ‐ א ب 橋 \x01 \ue000 ¨".split(),
        " ",
        "Page 1",
        "4 March 2026",
        "word-",
        TEXT[0][:40],
    ]

    def anywhere():
        text = chance.choice(["", " "]).join(chance.choices(texts, k=chance.randint(1, 3)))
        return line(text, chance.randrange(0, 600, 50), chance.randrange(0, 850, 6), chance.choice([0, 6, 10, 10, 30]))

    data = pdf([[anywhere() for _ in range(chance.choice([1, 5, 150]))] for _ in range(chance.randint(1, 3))])
    with suppress(PdfError):
        _conversion.as_html(data)  # in the child, a fault of ours would pass for a damaged file
        assert json.dumps(newsbeat.extract(data).to_dict(), ensure_ascii=False).encode()


@pytest.mark.parametrize("seed", range(30))
def test_a_file_with_bytes_changed_gives_a_record_or_a_reason(seed):
    chance, data = random.Random(seed), bytearray(SOUND)
    for _ in range(chance.choice([1, 10, 100])):
        data[chance.randrange(9, len(data))] = chance.randrange(256)
    try:
        assert newsbeat.extract(bytes(data)).url == ""
    except PdfError as error:
        assert "crashes" not in str(error)
