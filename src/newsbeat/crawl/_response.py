"""What a server answered: its text, its links and its directives to robots."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping

from multidict import CIMultiDict
from propcache import cached_property
from w3lib.encoding import html_encoding, html_to_unicode

from newsbeat.crawl._links import KnownLinks, Link, PageTags
from newsbeat.markup import USUAL_MAX_SIZE, Tree, parse
from newsbeat.urls.addresses import Resolver, resolve

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+").match
_TEXT_BYTES = bytes([*range(0x09, 0x0E), *range(0x1B, 0x100)])
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"<\x00", b"\x00<")
_BEGINS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--|a |p>|div|title|meta)", re.I)
_BASE_TAG = re.compile(rb"<[bB][aA][sS][eE]").search

_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([a-z][\w.-]*)(?:/[^\s:]*)?\s*:(.*)", re.S)


def media_type(headers: Mapping[str, str]) -> str:
    kind = headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if kind in _HTML_TYPES:
        return kind
    return found[0] if (found := _MEDIA_TYPE(kind)) else ""  # as in "text/html, text/html", or a charset alone


class Response:
    """A whole response. It is decoded and parsed only when asked, and then once."""

    def __init__(
        self,
        status: int = 200,
        headers: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        body: bytes | str = b"",
        *,
        url: str = "",
        private: bool = False,
        agent: str = "",
        max_size: int = USUAL_MAX_SIZE,
        rendered: bool = False,
        original: "Response | None" = None,
    ) -> None:
        self.status = status
        self.headers: CIMultiDict[str] = CIMultiDict(headers)
        self.body = body.encode() if isinstance(body, str) else body  # decompressed
        if isinstance(body, str) and not body.isascii():  # it is in UTF-8 now, whatever its header or tag said
            self.headers["Content-Type"] = f"{self.content_type}; charset=utf-8".removeprefix("; ")
        self.url = url  # the fetcher fills it in
        self.private = private  # it came from a loopback or private address
        self.agent = agent  # our name, for directives that are meant for one robot
        self.rendered = rendered  # the body is the page as a browser drew it, not what the server sent
        self.original = original  # of a rendered page: what the server sent
        self._max_size = max_size  # the limits on markup grow with it

    def __repr__(self) -> str:
        return f"<Response {self.status} {self.url}, {len(self.body)} bytes>"

    def __getstate__(self) -> dict[str, object]:
        """Without what was parsed, which cannot be pickled and is made again on demand."""
        return {name: value for name, value in vars(self).items() if not hasattr(Response, name)}

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        """In lower case, without parameters; empty if the server named none."""
        return media_type(self.headers)

    @cached_property
    def is_html(self) -> bool:
        kind = self.content_type
        if (
            self.body[:1000].translate(None, _TEXT_BYTES)
            and not self.body.startswith(_WIDE_MARKS)
            and not _BEGINS_AS_HTML.search(self.body, 0, 1000)
        ):
            return False
        return kind in _HTML_TYPES if kind else bool(_BEGINS_AS_HTML.match(self.body))

    @cached_property
    def utf8(self) -> bytes:
        """The body in UTF-8, whatever it came in."""
        text = html_to_unicode(f"text/html; charset={self.encoding}", self.body)[1]
        unchanged = self.encoding == "utf-8" and not self.body.startswith(BOM_UTF8) and "\ufffd" not in text
        return self.body if unchanged else text.encode()

    @property
    def markup(self) -> bytes:
        """As `utf8`, but invalid bytes may stay. It is for the parser, which replaces them whenever a tree is read."""
        return self.body.removeprefix(BOM_UTF8) if self.encoding == "utf-8" else self.utf8

    @cached_property
    def encoding(self) -> str:
        """The name of the codec that the body came in."""
        return html_encoding(self.headers.get("Content-Type"), self.body, url=self.url)

    @property
    def text(self) -> str:
        return self.utf8.decode()

    @cached_property
    def tree(self) -> Tree:
        """The page as selectolax parsed it. Raises MarkupError if it is beyond the limits on markup."""
        return parse(self.markup, self._max_size)

    @cached_property
    def _tags(self) -> PageTags:
        return PageTags(self.markup if self.is_html else b"")

    @property
    def title(self) -> str | None:
        return self._tags.title

    @property
    def base_url(self) -> str:
        """The address that relative links start from."""
        return (self._base and resolve(self.url, self._base)) or self.url

    @cached_property
    def _base(self) -> str | None:
        return self._tags.base if "_tags" in vars(self) or _BASE_TAG(self.markup) else None  # the scan costs more

    @cached_property
    def links(self) -> list[Link]:
        """Every http(s) link, in the page's order, repeats included. Empty if this is not HTML."""
        return list(links_other_than(self, KnownLinks(set())))

    @cached_property
    def directives(self) -> frozenset[str]:
        """What meta tags and X-Robots-Tag headers ask of us, such as "noindex" or "noarchive"."""
        headers, tags = self.headers.getall("X-Robots-Tag", ()), self._tags.meta_tags
        return _directives_for(self.agent, headers, tags) if headers or tags else frozenset()

    @property
    def noindex(self) -> bool:
        return "noindex" in self.directives

    @property
    def nofollow(self) -> bool:
        return "nofollow" in self.directives


def links_other_than(page: Response, known: KnownLinks) -> Iterator[Link]:
    return page._tags.links(Resolver(page.base_url, lambda: page.encoding), known)


def _directives_for(agent: str, headers: Iterable[str], tags: Iterable[tuple[str, str]]) -> frozenset[str]:
    """The words, such as "noindex", that are meant for `agent` or for all. `tags` are names with their contents."""
    ours = ("robots", agent.lower())
    said = [content.lower() for name, content in tags if name.partition("/")[0].strip().lower() in ours]
    for header in headers:
        addressee = "robots"
        for part in header.lower().split(","):
            if named := _ADDRESSEE.match(part):
                addressee, part = named.groups()
            if addressee in ours:
                said.append(part)
    words = {
        word for text in said for part in text.split(",") if ":" not in part for word in part.replace(";", " ").split()
    }
    return frozenset(words | {"noindex", "nofollow"} if "none" in words else words)
