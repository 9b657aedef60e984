"""`history`: shows how a story was edited, word by word."""

import shlex
from argparse import Namespace
from itertools import pairwise

from newsbeat.archive import find_article, not_compared
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import advise, as_text, in_colour, say, say_json
from newsbeat.records import Article
from newsbeat.sites import Masks
from newsbeat.text.sanitize import sanitize
from newsbeat.text.word_diff import Mark, Piece, word_diff

_COMPARED = ("title", "url", "authors", "published", "modified", "topics", "body")
_BRACKETS = {Mark.SAME: "{}", Mark.REMOVED: "[-{}-]", Mark.ADDED: "{{+{}+}}"}
_COLOURS = {Mark.SAME: "{}", Mark.REMOVED: "\x1b[31m[-{}-]\x1b[0m", Mark.ADDED: "\x1b[32m{{+{}+}}\x1b[0m"}
_WHOLE = ("url", "published", "modified")  # their parts are no words


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    with store_of(home, masks=(masks := Masks(home))) as store:
        latest = find_article(arguments.id, store)
        revisions = [*store.articles.earlier(latest.id or ""), latest]
        edits = [] if arguments.json else list(pairwise(revisions))
        left_out = [not_compared(old, new, _COMPARED, store.articles) for old, new in edits]
    if arguments.json:
        for each in revisions:
            say_json(masks.with_alias(each).to_dict())
        return 0
    say(f"{latest.title or '(no title)'}\n{latest.url}\n\nrevision 1, fetched {as_text(revisions[0].fetched)}")
    for (old, new), names in zip(edits, left_out, strict=True):
        say(f"\nrevision {new.revision}, fetched {as_text(new.fetched)}")
        _say_changes(old, new, names)
    if latest.taken_down:
        say(f"\ntaken down, as seen on {as_text(latest.taken_down)}")
    elif len(revisions) == 1:
        say("No edit has been seen.")
    return 0


def _say_changes(old: Article, new: Article, left_out: list[str]) -> None:
    for name in (each for each in _COMPARED if each not in left_out):
        before, after = (sanitize(as_text(getattr(each, name) or "")) for each in (old, new))
        if before != after:
            whole = [Piece(Mark.REMOVED, before), Piece(Mark.ADDED, after)]
            lines = _changed_lines(whole if name in _WHOLE else word_diff(before, after), coloured=in_colour())
            print(f"  {name:<10} " + f"\n{'':13}".join(lines))
    if left_out:
        say(f"  Read under different rules or by different versions, so not compared: {', '.join(left_out)}.")
        advise(
            f"  If both pages are stored, this compares them: newsbeat reextract --site {shlex.quote(new.site or '')}"
        )


def _changed_lines(pieces: list[Piece], *, coloured: bool) -> list[str]:
    """The paragraphs in which something changed."""
    forms, lines, changed = _COLOURS if coloured else _BRACKETS, [""], set()
    for piece in pieces:
        for at, text in enumerate(piece.text.split("\n")):
            lines += [""] * bool(at)
            if words := text.strip():
                lines[-1] += text.replace(words, forms[piece.mark].format(words), 1)
                changed |= set() if piece.mark is Mark.SAME else {len(lines) - 1}
            elif piece.mark is not Mark.REMOVED:
                lines[-1] += text
    return [lines[at].strip() for at in sorted(changed)] or ["(only its spaces and line breaks)"]
