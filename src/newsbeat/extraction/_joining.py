"""Joins the texts of a story's pages."""

from itertools import takewhile

_REPEATED = 0.8  # of the text so far, in a page that has the whole story
_SENTENCE = 60  # characters; a shorter line may well stand twice in one story


def joined(text: str, more: str) -> str:
    """What each page repeats, such as the standfirst above and a note below, is kept once and in its place."""
    before, after = (each.split("\n\n") if each else [] for each in (text, more))
    known, repeated = set(before), set(before).intersection(after)
    if len(more) > len(text) and sum(len(each) + 2 for each in before if each in repeated) >= _REPEATED * len(text):
        return more
    after = after[len(list(takewhile(known.__contains__, after))) :]
    if not after:
        return text
    tail = [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(before[::-1], after[::-1], strict=False))]
    new = [each for each in after[: len(after) - len(tail)] if each not in known or len(each) < _SENTENCE]
    return "\n\n".join([*before[: len(before) - len(tail)], *new, *tail[::-1]])
