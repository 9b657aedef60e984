"""A quick scan that clears a page too plain to cost the parser much, as nearly all are.

Whatever looks like a tag is taken for one, even in a script or a comment, and each is taken to do its worst.
"""

import math
import re
from collections.abc import Iterator

Span = tuple[int, int]

_FEW_TAGS = 20_000
_FEW_ATTRIBUTES = 40_000  # even on one tag, these take the parser only two or three seconds
_MOST_ON_ONE_TAG = 2000  # attributes
_SHORTEST_ATTRIBUTE = 4  # bytes; there are too few shorter names to matter
_SHORT = _FEW_ATTRIBUTES * _SHORTEST_ATTRIBUTE  # bytes
_MOST_IN_ALL = 140_000  # attributes; if their names all differ, they take as long, on however many tags
_MOST_ON_A_PLAIN_TAG = 12
_STEP = 12_000  # bytes that are dealt with at a time
_ELEMENT = 250  # bytes of memory for an element or an attribute
_SMALL_LINK = 9500  # bytes of memory, which no plain link exceeds
_MOST_COPIED = 300_000_000  # bytes of memory
_MOST_JOINED = 1_000_000_000  # bytes that are copied; some two fifths of them may stay in memory
_MOST_REREAD = 8  # times the page's length

_SPACE = rb"\t\n\f\r "  # Python's \s also takes a vertical tab, which HTML does not
_VALUE = rb"""(?:[%b]*+=[%b]*+(?:"[^"]*+"?|'[^']*+'?|[^%b>]*+))?+""" % (_SPACE, _SPACE, _SPACE)
_ATTRIBUTE = rb"[%b/]*+[^%b/>][^%b/>=]*+%b" % (_SPACE, _SPACE, _SPACE, _VALUE)
_REST_OF_NAME = rb"[^%b/>]*+" % _SPACE

# Left open, these are copied into each block that follows.
_ANY_FORMATTING = b"a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING = frozenset(_ANY_FORMATTING.split(b"|"))
_ANY_COSTLY = _ANY_FORMATTING + b"|body|html"  # the attributes of all such tags gather on one element
_INITIALS = bytes(sorted({name[0] for name in _ANY_COSTLY.split(b"|")}))
_SECOND_LETTERS = bytes(sorted({name[1] for name in _ANY_COSTLY.split(b"|") if len(name) > 1}))
_MAY_BE_COSTLY = rb"[%b][%b/]" % (_INITIALS + _INITIALS.upper(), _SECOND_LETTERS + _SECOND_LETTERS.upper() + _SPACE)
_TIDY = rb'(?: [-a-zA-Z0-9_:]++="[^"]*+"){0,8}+ ?/?>'
_PLAIN_LINK = rb"""a(?:[ \t\r\n]++[-a-zA-Z0-9_:]{1,50}+(?:="[^"]{0,450}+"|='[^']{0,450}+')?+){0,12}+[ \t\r\n]*+>"""
# A plain tag has few attributes, and is not reopened. This runs for every tag, so the commonest come first.
_NOT_PLAIN = re.compile(
    rb"<(?!/[-a-zA-Z1-6]++>|(?:div|span|li|p|img|ul|meta|link|path|svg|script|br|h[1-6])%b|%b|[^a-zA-Z/]|[a-zA-Z]++>|"
    rb"(?!(?i:%b)[%b/>])[a-zA-Z]%b(?:%b){0,12}+[%b/]*+>|([a-z]++)%b[^<]*+</\1>)"
    % (_TIDY, _PLAIN_LINK, _ANY_COSTLY, _SPACE, _REST_OF_NAME, _ATTRIBUTE, _SPACE, _TIDY)
)
_COSTLY = re.compile(
    rb"<(?=%b)(?!%b)(?=(?i:%b)[%b/])(?!([a-z]++)%b[^<]*+</\1>)"
    % (_MAY_BE_COSTLY, _PLAIN_LINK, _ANY_COSTLY, _SPACE, _TIDY)
)
_TAG = re.compile(rb"<(.?%b)((?:%b){0,%d}+)[%b/]*+(>|\Z)?" % (_REST_OF_NAME, _ATTRIBUTE, _MOST_ON_ONE_TAG, _SPACE))
_NO_SEPARATORS = bytes(set(range(256)) - set(b" \t\n\f\r/="))
_BEFORE_A_VALUE = b"= \t\n\f\r"
_ATTRIBUTES = re.compile(_ATTRIBUTE).findall
_IGNORABLE = re.compile(
    rb"<(?:/[a-zA-Z1-6]*+[^>]|![dD]|[tT](?i:(able|emplate)|[rdh]|body|foot)|[cC](?i:aption|ol)|[hH](?i:tml|ead[^e])|"
    rb"[bB](?i:ody)|[fF](?i:orm|rame))"  # an initial that ignores case would be tried far more slowly
)


def passes_precheck(utf8: bytes) -> bool:
    tags = len(utf8) - len(utf8.replace(b"<", b""))  # sooner done than `count`
    if tags > _FEW_TAGS:
        return False
    spans = list(_spans_with_tags(utf8)) if len(utf8) > _SHORT else [(0, len(utf8))]
    if _has_few_attributes(utf8, spans):
        doubtful = _COSTLY
    elif (tags - utf8.count(b"</")) * _MOST_ON_A_PLAIN_TAG <= _MOST_IN_ALL:
        doubtful = _NOT_PLAIN
    else:
        return False
    return _has_light_tags(utf8, tags, _matches(doubtful, utf8, spans)) and _joins_little_text(utf8, tags, spans)


def _has_few_attributes(utf8: bytes, spans: list[Span]) -> bool:
    """A tag's time grows with the square of its attributes, and it has no more than fit into the span around it."""
    counts = [(end - start) // _SHORTEST_ATTRIBUTE for start, end in spans]
    squares, total = sum(count**2 for count in counts), sum(counts)
    if (time_left := 1 - squares / _FEW_ATTRIBUTES**2) < 0:
        return False
    most = _MOST_IN_ALL * math.sqrt(time_left)  # the time for their number in all comes on top
    return total <= most or _most_attributes(utf8) <= most


def _spans_with_tags(utf8: bytes) -> Iterator[Span]:
    """Each tag lies within one of them. A `>` ends any tag, unless it is in a quoted value."""
    start = reached = utf8.find(b"<")
    while start >= 0:
        end, reached = utf8.rfind(b">", reached, reached + _STEP), reached + _STEP
        if reached >= len(utf8) or reached - start > _SHORT:
            yield start, len(utf8)
            return
        if end >= 0 and not _may_be_quoted(utf8, start, end):
            yield start, end + 1
            start = reached = utf8.find(b"<", end)


def _may_be_quoted(utf8: bytes, start: int, at: int) -> bool:
    quotes = utf8.rfind(b'"', start, at), utf8.rfind(b"'", start, at)
    return any(quote >= 0 and utf8[quote - 1] in _BEFORE_A_VALUE for quote in quotes)


def _matches(pattern: re.Pattern[bytes], utf8: bytes, spans: list[Span]) -> Iterator[re.Match[bytes]]:
    """Between the spans lie most of a page's styles and data."""
    return (found for start, end in spans for found in pattern.finditer(utf8, start, end))


def _most_attributes(markup: bytes) -> int:
    return len(markup.translate(None, _NO_SEPARATORS))


def _has_light_tags(utf8: bytes, tags: int, doubtful: Iterator[re.Match[bytes]]) -> bool:
    formatting = attributes = read = 0
    link = _SMALL_LINK  # links are reopened too, but each takes the place of the one before
    for opening in doubtful:
        tag = _TAG.match(utf8, opening.start())
        assert tag is not None
        name, written, end = tag.groups()
        count = _most_attributes(written)
        attributes, read = attributes + count, read + len(name) + len(written)
        if end is None or attributes > _FEW_ATTRIBUTES or read > _MOST_REREAD * len(utf8):
            return False
        if name in (b"a", b"A"):
            link = max(link, len(written) + _ELEMENT * (1 + len(_ATTRIBUTES(written))))
        elif name.lower() in _FORMATTING:
            formatting += len(written) + _ELEMENT * (1 + len(_ATTRIBUTES(written)))
    return (formatting + link) * tags <= _MOST_COPIED


def _joins_little_text(utf8: bytes, tags: int, spans: list[Span]) -> bool:
    """Texts are joined across a tag that is ignored, and across any tag in a table.

    Each time the text so far is copied, which may be all that comes before the tag: on average, half the page.
    """
    joined = 0
    for found in _matches(_IGNORABLE, utf8, spans) if tags * len(utf8) > 2 * _MOST_JOINED else ():
        if found[1]:
            starts = range(found.start(), len(utf8), _STEP)
            return joined + sum(utf8.count(b"<", at, at + _STEP) * (at + _STEP) for at in starts) <= _MOST_JOINED
        joined += found.end()
    return joined <= _MOST_JOINED
