import re
from random import Random

from newsbeat.extraction.page._outline import Outline
from newsbeat.extraction.page._text import key_of, printable
from newsbeat.markup import parse

PIECES = ["Word", "größer", "中文", "1", " ", " ", " ", "_", "’", "İ", "\n", "\n   ", "\t", "\xa0", "\u2003", "\xad"]


def texts():
    random = Random(1)
    for _ in range(500):
        pieces = PIECES[:4] * 4 + random.sample(PIECES[4:], 3)
        yield "a" + "".join(random.choices(pieces, k=random.choice((5, 40)))) + "z"


def test_a_line_has_one_space_wherever_the_page_has_any():
    for text in texts():
        (block,) = Outline(parse(f"<p> {text}\n".encode()).body).blocks
        assert block.text == printable(" ".join(text.split()))


def test_a_key_is_the_letters_and_digits_of_a_text_without_their_case():
    for text in texts():
        assert key_of(text) == "".join(re.findall(r"[^\W_]", text)).casefold()
