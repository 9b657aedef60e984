"""The request for a waiting link, and which of its redirects are followed."""

from propcache.api import cached_property

from newsbeat import extraction
from newsbeat.collect.context import RoundContext
from newsbeat.collect.page_fetch import NoPage, fetch_page, has_ended_so_before
from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import LinkContext, Skip, why_not_story_link
from newsbeat.records import Article, is_from_pdf
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, LinkState
from newsbeat.urls.addresses import address_id, path_of
from newsbeat.urls.variants import (
    may_lead_back,
    names_the_way_back,
)

_MOST_AWAY = 4  # redirects outside the site


class StoryRequester:
    def __init__(self, context: RoundContext, in_hand: dict[str, Response]) -> None:
        """`in_hand`: pages that the round has fetched already, by id."""
        self._context, self._store, self._in_hand = context, context.store, in_hand

    @cached_property
    def _starts(self) -> set[str]:
        return set(map(address_id, self._context.site.start))

    async def fetch(self, link: LinkRecord) -> Response | NoPage:
        if response := self._in_hand.pop(link.id, None):
            return response
        context, away = self._context, list[str]()

        def may_follow(url: str) -> bool:
            """A host that sets cookies or signs readers on sends them back, at once or after a few steps."""
            if (why := self.why_not_follow(link, url)) is not Skip.OTHER_SITE:
                return why is None
            away.append(url)
            return len(away) <= _MOST_AWAY and may_lead_back(away[0])

        context.budget.spend(link.url)
        answer = await fetch_page(
            context.services.fetcher,
            context.options,
            link.url,
            public_only=link.public_only,
            may_follow=may_follow,
            trust_ending=has_ended_so_before(link),
        )
        context.unreachable.note(link.url, answer.error if isinstance(answer, NoPage) else None)
        is_away = isinstance(answer, Response) and answer.url not in context.scope
        if is_away and not (link.entry and (not link.entry.of_link or _is_pdf(answer))):  # a PDF may lie on a CDN
            return NoPage(answer.url, Skip.OTHER_SITE, "it leads to another site")
        return answer

    def why_not_follow(self, link: LinkRecord, url: str) -> LinkRecord | str | None:
        """A reason, or the settled link that `url` is."""
        if (target := address_id(url)) == link.id:
            return None
        if self._context.site.links.ignores(url):
            return Skip.IGNORED_BY_RULE
        if link.entry is None and url not in self._context.scope:  # a feed's links may pass through a click counter
            return Skip.OTHER_SITE
        if target in self._starts or (path_of(url) == "/" and "?" not in url):
            return "redirect_to_front_page"
        known = self._store.links.get([target]).get(target)
        return known if known and known.state is LinkState.STORED else None


def _is_pdf(answer: Response | NoPage) -> bool:
    return isinstance(answer, Response) and extraction.is_pdf(answer.body)


def is_a_detour(link: LinkRecord, article: Article, site: Site) -> bool:
    """A redirect may end at a notice, such as "you have read all your free articles", that reads like a story."""
    if extraction.dates_itself(article) or is_from_pdf(article):
        return False
    if names_the_way_back(article.url, link.url):
        return True
    skip = None if site.links.is_article(article.url) else why_not_story_link(LinkContext(article.url))
    return skip is not None and not (article.published and skip is Skip.UNLIKELY)


def is_a_wall(url: str, link: LinkRecord) -> bool:
    """Whether a redirect that a rule forbids takes a feed's story to a page to log in or subscribe on."""
    is_no_story = names_the_way_back(url, link.url) or why_not_story_link(LinkContext(url)) is Skip.STANDING
    return link.entry is not None and link.entry.has_text and is_no_story
