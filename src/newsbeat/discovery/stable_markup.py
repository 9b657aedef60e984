"""Takes out of a listing what changes from one request to the next and has no bearing on its links. No I/O.

Nothing is parsed, which would cost several times as much. What is in doubt stays in. Whoever makes the reading of links
depend on another tag or attribute must keep it here too.
"""

import re
from functools import cache

_SPACE = rb"\t\n\f\r "
_END_OF_NAME = rb"(?=[%b/>])" % _SPACE


def _any_of(*choices: bytes) -> bytes:
    return rb"(?:%b|(?!))*+" % b"|".join(choices)  # the last choice is for Python before 3.11.5


# Code may only seem to begin here, as within an attribute. So it stays if anything like a tag comes before its end.
_NO_TAGS = _any_of(rb"[^<]++", rb"<(?!/|[a-zA-Z][-\w]*+%b)" % _END_OF_NAME)
_CODE = re.compile(rb"<(?:(script|style)%b%b</\1>|!--[^<>]*+(?<=--)>)" % (_END_OF_NAME, _NO_TAGS))

# No part of these can fail once it has begun, so the time stays linear whatever is left unclosed.
_VALUE = rb"""=[%b]*+(?:"[^"]*+"?|'[^']*+'?|[^%b>]*+)""" % (_SPACE, _SPACE)
_REST_OF_TAG = _any_of(rb"[^>=]++", _VALUE) + b">?+"
_COMMENT = rb"<!--(?:-?>|%b(?:--!?>)?)" % _any_of(rb"[^-]++", rb"-(?!-!?>)")
_ANY_TAG = rb"<(?:/?[a-zA-Z][^%b/>]*+%b|[!?/][^>]*+>?|)" % (_SPACE, _REST_OF_TAG)
_RAW_TEXT = (b"script", b"style", b"title", b"textarea", b"iframe", b"noembed", b"noframes", b"xmp")
_READ_TAGS = b"|".join([b"a", b"area", b"base", b"link", b"meta", b"button", *_RAW_TEXT])
_READ_ATTRIBUTES = (
    rb"href|rel|type|title|alt|aria-label|download|class|id|role|name|content|charset|http-equiv|"
    rb"data-(?:url|href|next|next-url)"
)
# The selectors for menus and pagers go by these words: footer, navigation, contentinfo, next and previous.
_NAMES_NO_PLACE = _any_of(rb"""[^"'&fnpFNP]++""", rb"(?i:f(?!ooter)|n(?!avigation|ext|tinfo)|p(?!revious))")
_UNREAD_ATTRIBUTES = _any_of(
    rb"""[%b]++(?:class|id|role)=(?:"%b"|'%b')""" % (_SPACE, _NAMES_NO_PLACE, _NAMES_NO_PLACE),
    rb"""[%b]++(?!(?i:class|id|role)=)[-\w:@.]++(?:="[^"]*+"|='[^']*+'|=[^%b"'>]++|)""" % (_SPACE, _SPACE),
)
_UNREAD_META = rb"<meta%b(?![^>]*?(?i:charset|generator|robots|http-equiv))%b" % (_END_OF_NAME, _REST_OF_TAG)

_ITEM = re.compile(rb"<(?:[\w.-]{1,40}:)?(?:item|entry)[\s>]", re.I)
_FEEDS_OWN_DATE = re.compile(rb"<!--[^<>]*+>|<(?:lastBuildDate|pubDate|updated|dc:date)>[^<]*+")


def without_code(html: bytes) -> bytes:
    """Less scripts, styles and comments, even within a link. It takes an eighth of the time of `links_in_place`."""
    return _CODE.sub(b"<>", html)


def links_in_place(html: bytes) -> bytes:
    """The links with their texts, among the bare names of the other tags."""
    return b"".join(filter(None, _pieces().split(html)))


def without_unread_attributes(links: bytes) -> bytes:
    """For the tags that `links_in_place` has left whole. A link may hold a token too, or a picture's signed address."""
    return b"".join(filter(None, _unread_attribute().split(links)))


def without_build_date(feed: bytes) -> bytes:
    """Less the dates and comments before its first entry and after its last."""
    if (first := _ITEM.search(feed)) is None:
        return feed
    end = max(feed.rfind(b"</item>"), first.start())
    end = max(feed.rfind(b"</entry>", end), end)
    head, entries, foot = feed[: first.start()], feed[first.start() : end], feed[end:]
    return _FEEDS_OWN_DATE.sub(b"", head) + entries + (foot if _ITEM.search(foot) else _FEEDS_OWN_DATE.sub(b"", foot))


@cache  # a round in which only code has changed needs neither this nor the next
def _pieces() -> re.Pattern[bytes]:
    """Its groups hold what is kept."""
    raw = _raw_text(_RAW_TEXT, _REST_OF_TAG)
    code = _raw_text((b"script", b"style"), _REST_OF_TAG + rb"(?<!/>)")  # within <svg>, "/>" ends it
    within = rb"(?!</?[aA]%b)(?:%b|%b|%b)" % (_END_OF_NAME, _COMMENT, raw, _ANY_TAG)
    link = rb"<[aA]%b%b%b" % (_END_OF_NAME, _REST_OF_TAG, _any_of(rb"[^<]++", within))
    address = rb"(?i:data-(?:url|href|next))"
    has_address = rb"(?=%b%b)" % (_any_of(rb"(?!%b)[^>=]" % address, _VALUE), address)
    button = rb"<(?i:button)%b%b%b" % (has_address, _REST_OF_TAG, _any_of(rb"[^<]++", rb"(?!</(?i:button))" + within))
    plain = rb"(<(?!(?:%b)%b)[a-z][-a-z0-9]*+)%b[%b]*+/?>" % (_READ_TAGS, _END_OF_NAME, _UNREAD_ATTRIBUTES, _SPACE)
    ends = rb"</[a-z0-9]++>%b" % _any_of(rb"[%b]*+</[a-z0-9]++>" % _SPACE)
    kept = b"|".join([link, button, raw, _ANY_TAG])
    return re.compile(rb"(?:(%b)|%b|%b|%b|%b|(%b))[^<]*+" % (ends, plain, _COMMENT, code, _UNREAD_META, kept))


@cache
def _unread_attribute() -> re.Pattern[bytes]:
    return re.compile(rb"""(>[^<]++)| (?!(?i:%b)=)[-\w:]++="[^"<>]*+"(?=[ />])""" % _READ_ATTRIBUTES)


def _raw_text(names: tuple[bytes, ...], rest_of_tag: bytes) -> bytes:
    """Elements in which nothing is a tag, up to their end tags."""
    named = [rb"(?i:%b)%b" % (name, _END_OF_NAME) for name in names]
    elements = (name + rest_of_tag + _any_of(rb"[^<]++", rb"<(?!/%b)" % name) for name in named)
    return rb"<(?=[a-zA-Z])(?:%b)" % b"|".join(elements)
