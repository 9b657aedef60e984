from hypothesis import given
from hypothesis import strategies as st

from newsbeat.text.word_diff import Mark, word_diff

texts = st.lists(st.sampled_from(["the", "ferry", "3,000", "港", "口", " ", " ", "  ", "\n\n", ".", "it’s"])).map(
    "".join
)


def changes(old, new):
    return [(piece.mark.value, piece.text) for piece in word_diff(old, new) if piece.mark is not Mark.SAME]


@given(texts, texts)
def test_the_pieces_make_up_both_texts(old, new):
    pieces = word_diff(old, new)
    assert "".join(each.text for each in pieces if each.mark is not Mark.ADDED) == old
    assert "".join(each.text for each in pieces if each.mark is not Mark.REMOVED) == new


def test_whole_words_and_numbers_change():
    assert changes("It cost 3,000 pounds, he said.", "It cost 3,500 pounds, she said.") == [
        ("removed", "3,000"), ("added", "3,500"), ("removed", "he"), ("added", "she"),
    ]  # fmt: skip


def test_text_without_spaces_changes_by_characters():
    assert changes("地铁今天开通运营", "地铁明天开通运营") == [("removed", "今"), ("added", "明")]


def test_a_rewritten_paragraph_is_replaced_whole():
    old, new = "The ferry sails at noon from the pier", "Nobody of the council would comment on it"
    assert changes(f"Kept.\n\n{old}", f"Kept.\n\n{new}") == [("removed", old), ("added", new)]
