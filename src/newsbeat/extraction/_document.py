"""A slim page, and the views of it that several fields share. Each is worked out at most once."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Generic, TypeVar

from propcache.api import cached_property

from newsbeat.extraction._boilerplate import heading_hash
from newsbeat.extraction._rules import Rules
from newsbeat.extraction.dates._moment import Certainty, Conventions
from newsbeat.extraction.dates._parsing import is_a_day_in_words
from newsbeat.extraction.language._choice import language_of
from newsbeat.extraction.language._codes import Locale, locale_of
from newsbeat.extraction.page._dated_lines import DatedLines
from newsbeat.extraction.page._frame import PageFrame
from newsbeat.extraction.page._jsonld import LinkedData
from newsbeat.extraction.page._metadata import Metadata
from newsbeat.extraction.page._nearby import Nearby
from newsbeat.extraction.page._outline import Block, Outline
from newsbeat.extraction.page._story_text import StoryText, find_story_text
from newsbeat.extraction.page._text import key_of
from newsbeat.extraction.title._choice import Headline, find_headline
from newsbeat.extraction.title._claims import Claim, claims_of, site_names_in
from newsbeat.extraction.title._headings import masthead_names
from newsbeat.extraction.title._shared_heading import other_headlines, real_headline
from newsbeat.markup import Tree
from newsbeat.records import Entry
from newsbeat.urls.addresses import absolute, host_of

T = TypeVar("T")

_MONTH_FIRST_DOMAINS = ("us", "ph", "gov", "mil", "edu")
_DAY_FIRST_DOMAINS = ("uk", "ie", "au", "nz", "in", "za", "ng", "ke", "pk", "sg", "my", "hk", "eu")


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    """A field's value, and where it came from."""

    value: T
    source: str


class Document:
    def __init__(
        self,
        tree: Tree,
        url: str,
        fetched: datetime | None,
        entry: Entry | None,
        rules: Rules,
        *,
        markdown: bool = False,
    ) -> None:
        self.tree, self.fetched, self.entry, self.rules = tree, fetched, entry, rules
        self.markdown = markdown  # whether the body is wanted as Markdown
        self.passages: list[str] = []  # the body's paragraphs before the site's boilerplate is taken out
        self.noted_values: dict[int, bool] = {}  # those that may be site-wide; see `passages_of`
        self.url = absolute(url) or ""
        self.host = host_of(self.url).removeprefix("www.") if self.url else ""
        self.meta = Metadata(tree)
        self.data = LinkedData(self.meta.linked_data, self.url, partial(_titles_of, tree, self.meta))
        root = tree.body or tree.root
        assert root is not None
        self.outline = Outline(root, PageFrame(tree), keep_markup=markdown)

    @cached_property
    def site_names(self) -> set[str]:
        """The ways in which the publisher names itself, as keys."""
        return site_names_in(self.meta, self.data, self.host)

    @cached_property
    def title_claims(self) -> list[Claim]:
        names = self.site_names
        if not self.meta.get("og:title"):
            names = names | masthead_names(self.outline, self.meta.title)
        return claims_of(self.meta, self.data, self.entry, names)

    @cached_property
    def headline(self) -> Headline:
        return real_headline(self._first_headline, lambda: self._other_headlines, self.url, self._is_shared)

    def _is_shared(self, title: str) -> bool:
        return bool(self.rules.furniture) and heading_hash(key_of(title)) in self.rules.furniture

    @property
    def headings(self) -> list[str]:
        """The keys of its possible titles, if it has several. The site's other stories tell which are shared."""
        others = self._other_headlines
        return [key_of(each.title) for each in (self._first_headline, *others) if each.title] if others else []

    @cached_property
    def _other_headlines(self) -> list[Headline]:
        others = other_headlines(self._first_headline, self.outline, self._first_text, self.title_claims, self.url)
        return [each for each in others if key_of(each.title or "") not in self.site_names]

    @cached_property
    def _first_headline(self) -> Headline:
        return find_headline(self.outline, self.title_claims, self.site_names, self.url)

    @cached_property
    def description(self) -> Found[str] | None:
        for value, source in self.meta.each("og:description", "description", "twitter:description"):
            return Found(value, source)
        return Found(text, "json-ld") if (text := self.data.text("description")) else None

    @cached_property
    def text(self) -> StoryText:
        block = self.headline.block
        return self._first_text if block is self._first_headline.block else self._text_under(block)

    @cached_property
    def _first_text(self) -> StoryText:
        return self._text_under(self._first_headline.block)

    def _text_under(self, headline: Block | None) -> StoryText:
        descriptions = [value for value, _ in self.meta.each("og:description", "description")]
        return find_story_text(self.outline, headline, [*descriptions, self.data.text("description")], self.host)

    @cached_property
    def nearby(self) -> Nearby:
        return Nearby(self.outline, self.headline.block, self.text)

    @cached_property
    def dated_lines(self) -> DatedLines:
        return DatedLines(self.outline, self.nearby, self.text, is_a_day_in_words if self.fetched else None)

    @cached_property
    def locales(self) -> list[Found[Locale]]:
        """The declared languages and regions, the page's own first."""
        root = self.tree.root
        declared = [((root and (root.attrs.get("lang") or root.attrs.get("xml:lang"))) or "", "page")]
        declared += self.meta.each("content-language", "og:locale", "dc.language", "language")
        declared.append((self.data.text("inLanguage", pages=True), "json-ld"))
        return [Found(locale, source) for tag, source in declared if (locale := locale_of(tag))]

    @cached_property
    def language(self) -> Found[str] | None:
        prose = (block.text for block in self.text.blocks if block.box.tag != "pre")
        declared = [each.value.language for each in self.locales]
        if (language := language_of(prose, declared, self.host.rpartition(".")[2])) is None:
            return None
        return Found(language, self.locales[declared.index(language)].source if language in declared else "text")

    @cached_property
    def conventions(self) -> Conventions:
        # Dates are written by the template, so its language counts; but "en" may only be its software's default.
        language, region = self.locales[0].value if self.locales else (None, "")
        if language in (None, "en") and self.language:
            language = self.language.value
        order = self.rules.date_order or _usual_date_order(language, region, self.host.rpartition(".")[2])
        certainty = Certainty.STATED if self.rules.date_order else Certainty.GUESSED
        return Conventions(language, order, self.rules.timezone, self.fetched, certainty)


def _titles_of(tree: Tree, meta: Metadata) -> list[str]:
    """A heading that is a link, or one of several, may be a teaser's."""
    headings = tree.css("h1")
    sole = [headings[0].text()] if len(headings) == 1 and not tree.css_first("h1 a[href],a[href] h1") else []
    return [meta.title, meta.get("og:title"), *sole]


def _usual_date_order(language: str | None, region: str, top_domain: str) -> str | None:
    if language in ("zh", "ja", "ko", "hu", "lt"):
        return "YMD"
    if language not in (None, "en"):
        return "DMY"
    # Many sites outside America keep their software's "en-US", so the domain is believed first.
    if top_domain in _DAY_FIRST_DOMAINS or region not in ("", "US", "CA", "PH"):
        return "DMY"
    return "MDY" if top_domain in _MONTH_FIRST_DOMAINS or (region == "US" and len(top_domain) > 2) else None
