"""Puts what the store knows of an address into an answer: its outcome, the reason, and what would change it."""

import shlex
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from newsbeat._structs import replace
from newsbeat.health._advice import advice_for_pages, advice_for_skip, setup_of
from newsbeat.health._reasons import PAYWALL, in_words, shows_no_story
from newsbeat.health.links._completeness import LOST, PARTIAL, WAITING, why_partial
from newsbeat.health.links._seen import LISTED, STORY_GROUPS, as_moment, reason_of
from newsbeat.records import IMPORTED_STORY, Article, is_from_feed
from newsbeat.sites import Site
from newsbeat.store import CaptureLog, LinkRecord, LinkState, SeenLinks, Sighting, SiteRecord, Store
from newsbeat.urls.addresses import address_id, origin_of, points_into_page
from newsbeat.urls.redaction import masked, redacted

_NOT_RETRIED = ("http_410", "too_large", "markup", "kills_the_process", "part_ignored_by_rule")
_OF_RULES = ("ignored_by_rule", "not_in_articles_rule")
_OF_LINKS = ("listing_link", "standing_link", "unlikely_link", "file")
_MOST_NAMED = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """What came of an address.

    A link that waits for its first fetch is `skipped`, and one that failed is `dropped`. Both are `pending` for as long
    as a round will try them of its own accord.
    """

    url: str
    outcome: Literal["stored", "dropped", "skipped", "unseen"]
    article: str | None = None  # its id
    reason: str | None = None
    partial: bool = False
    pending: bool = False
    site: str | None = None
    listing: str | None = None  # on which the link was seen
    seen: datetime | None = None
    attempts: int = 0
    next_try: datetime | None = None  # the earliest time
    text: str = ""  # the outcome in words
    advice: str | None = None  # what would change it

    @property
    def state(self) -> str:
        """Of a story that is not whole, as completeness counts it."""
        return PARTIAL if self.article else WAITING if self.pending else LOST

    @property
    def cause(self) -> str:
        return in_words(self.reason)

    def to_dict(self) -> dict[str, Any]:
        return {
            name: value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
            for name, value in asdict(self).items()
        }


class Seen(NamedTuple):
    record: SeenLinks
    group: str
    link: Sighting

    @property
    def listing(self) -> str:
        return self.record.listings[self.link.listing]


def of_listing(url: str, known_as: str, site: Site, record: SiteRecord) -> Answer:
    listing, error = record.listings[known_as], record.last_round.error if record.last_round else None
    if error and known_as in error:
        state = f"Its last reading failed: {error}."
    elif listing.rest_until:
        state = f"It gave nothing, and is not asked for again before {listing.rest_until:%Y-%m-%d %H:%M} UTC."
    else:
        state = f"Story links on it when it was last read: {listing.stories:,}."
    above = (at for at, each in record.listings.items() if any(to.url == known_as for to in each.leads))
    is_page = listing.read and not (known_as in site.start or listing.is_feed or listing.undated is not None)
    return Answer(
        url=url,
        outcome="skipped",
        reason="read_as_listing",
        site=site.name,
        listing=next(above, None),
        seen=listing.checked or listing.read,
        text=f"It is a listing, which is read for its links and is not stored. {state}",
        advice=advice_for_skip("listing_link", site) if is_page else None,
    )


def of_no_site(url: str, unloaded: Collection[str]) -> Answer:
    text = "No site is on its domain, and no site's listings are known to have shown it."
    text += f" Sites whose files do not load: {', '.join(sorted(unloaded)[:_MOST_NAMED])}." * bool(unloaded)
    advice = f"To collect its site: newsbeat collect {shlex.quote(origin_of(url) + '/')}"
    return Answer(url=url, outcome="unseen", reason="no_site", text=text, advice=advice)


def of_unseen(url: str, site: Site, record: SiteRecord, *, overflowed: bool) -> Answer:
    """`overflowed`: links have been forgotten, and this one may be among them."""
    reason, text, advice = _why_unseen(site, record, overflowed)
    if site.paused:
        reason, text, advice = "site_paused", f"Its site is paused. {text}", _next_round(site)
    if rule := _rule_against(url, site):
        text, advice = f"{text} It would be skipped: {in_words(rule, lower=True)}.", advice_for_skip(rule, site)
    return Answer(url=url, outcome="unseen", site=site.name, reason=reason, text=text, advice=advice)


def _why_unseen(site: Site, record: SiteRecord, overflowed: bool) -> tuple[str, str, str]:
    """The reason, the same in words, and advice."""
    name, last = shlex.quote(site.name), record.last_round
    if last is None:
        return "no_round", "Its site has not finished a round yet.", f"To run one now: newsbeat collect {name}"
    advice = (
        f'If a page, feed or sitemap shows it, add that to "start" in sites/{site.name}.toml.\n'
        f"For an older story: newsbeat collect --since DATE {name}"
    )
    if overflowed:
        text = "It was not taken. It may have been skipped: its site shows more links than are remembered."
        return "not_remembered", text, advice
    if any(each.read and not each.links_hash for each in record.listings.values()):
        text = "It was not taken. It may have been skipped: some listings were last read by an earlier release."
        return "not_remembered", text, advice
    if last.error:
        text = f"No listing has shown it, and its site's last round failed: {last.error}."
        return "site_failing", text, f"See what to do: newsbeat status {name}"
    return "not_listed", f"No listing had shown it by the last round, at {last.ended:%Y-%m-%d %H:%M} UTC.", advice


def of_link(url: str, link: LinkRecord, seen: Seen | None, site: Site, record: SiteRecord, store: Store) -> Answer:
    pending = link.state is LinkState.WAITING
    answer = Answer(
        url=url,
        outcome="dropped",
        reason=link.reason,
        pending=pending,
        site=link.site,
        listing=seen.listing if seen else None,
        seen=link.found,
        attempts=0 if link.state is LinkState.STORED else link.attempts,
        next_try=(link.due or record.schedule.next_round) if pending and not site.paused and site.start else None,
    )
    if link.article and (article := store.articles.get(link.article)):
        return _of_article(answer, link, article, site, record)
    if link.article or link.state is LinkState.STORED:
        text, advice = "It was stored, and has been pruned.", "It is not fetched again. Only a backup has it now."
        return replace(answer, reason="pruned", text=text, advice=advice)
    if rule := _rule_against(link.url, site):
        answer = answer if link.reason else replace(answer, outcome="skipped", reason=rule)
        text = f"{in_words(link.reason)}. " * bool(link.reason and link.reason != rule) + f"{in_words(rule)}."
        return replace(answer, pending=False, next_try=None, text=text, advice=advice_for_skip(rule, site))
    if link.reason is None:
        return replace(
            answer, outcome="skipped", reason=WAITING, text=f"{in_words(WAITING)}.", advice=_next_round(site)
        )
    return replace(answer, text=f"{in_words(link.reason)}.", advice=_after_failure(link, site, record))


def _of_article(answer: Answer, link: LinkRecord, article: Article, site: Site, record: SiteRecord) -> Answer:
    from_feed, failed = is_from_feed(article), link.state is not LinkState.STORED and link.reason
    lines = [
        f'"{article.title or article.url}" is stored'
        + ", in part" * article.partial
        + ", from its feed" * from_feed
        + "."
    ]
    # An import leaves the link as the last round did, though that failure is past.
    reason = why_partial(link, article) if article.partial else None if article.imported else failed or None
    lines += [f"{in_words(reason)}."] * bool(reason)
    if article.taken_down:
        reason = "taken_down"
        lines.append(f"It was found to be taken down on {article.taken_down:%Y-%m-%d}.")
    if address_id(article.url) != address_id(answer.url) and not points_into_page(article.url):
        lines.append(f"It is kept under {article.url}")
    advice = None
    if article.partial and reason:
        advice = (
            _after_failure(link, site, record)
            if failed
            else advice_for_pages(reason, site.name, setup_of(site, record.listings, record.browser_problem), "")
        )
    return replace(
        answer, outcome="stored", article=article.id, site=article.site, reason=reason, partial=article.partial,
        text=" ".join(lines), advice=advice,
    )  # fmt: skip


def _after_failure(link: LinkRecord, site: Site, record: SiteRecord) -> str:
    reason = link.reason or ""
    advice = advice_for_pages(reason, site.name, setup_of(site, record.listings, record.browser_problem), link.url)
    if site.paused or not site.start:
        return f"{advice}\n{_next_round(site)}"
    if link.state is LinkState.WAITING:
        return f"It is tried again by itself.\n{advice}"
    if shows_no_story(reason) or reason in _NOT_RETRIED:
        return advice
    again = f"newsbeat collect --since {link.found:%Y-%m-%d} {shlex.quote(site.name)}"
    return f"{advice}\nIt is tried now and then while a listing shows it. To try now: {again}"


def _next_round(site: Site) -> str:
    name = shlex.quote(site.name)
    if not site.start:
        return f"No round will fetch it while sites/{site.name}.toml is gone or does not load."
    return (
        f"To have its site collected again: newsbeat resume {name}"
        if site.paused
        else f"The next round goes on. To run it now: newsbeat collect {name}"
    )


def of_capture(url: str, log: CaptureLog, site: Site | None, store: Store) -> Answer:
    """For an address that an import met. `site` is the one on its domain, if there is one."""
    last = log.captures[-1] if log.captures else None
    seen, reason = (datetime.fromtimestamp(last.time, UTC), last.reason or None) if last else (None, None)
    answer = Answer(url=url, outcome="dropped", reason=reason, site=site.name if site else None, seen=seen)
    if log.article and (article := store.articles.get(log.article)):
        cause = (PAYWALL if article.paywalled else reason or "part_missing") if article.partial else None
        lines = [f'"{article.title or article.url}" is stored{", in part" * article.partial}.']
        lines += [f"{in_words(cause)}."] * bool(cause)
        lines += ["It was imported." if article.imported == IMPORTED_STORY else "An import met it too."]
        if reason and not article.partial and not reason.startswith(("part_", "cut_short")):
            lines.append(f"Its latest capture was left out: {in_words(reason, lower=True)}.")
        if address_id(article.url) != address_id(url):
            lines.append(f"It is kept under {article.url}")
        return replace(
            answer, outcome="stored", article=article.id, site=article.site, reason=cause, partial=article.partial,
            text=" ".join(lines),
        )  # fmt: skip
    if log.article:
        return replace(answer, reason="pruned", text="It was imported, and has been pruned.")
    advice = None
    if reason in (*_OF_RULES, "skipped_by_script"):
        advice = f"{advice_for_skip(reason, site)} Then import it again." if site else None
    elif reason in _OF_LINKS or reason == "unlike_stories":
        advice = f"If it is a story, fetch it by its address: newsbeat import {shlex.quote(url)}"
    outcome: Any = "skipped" if reason in (*_OF_RULES, *_OF_LINKS, "skipped_by_script") else "dropped"
    return replace(answer, outcome=outcome, text=f"An import left it out. {in_words(reason)}.", advice=advice)


def of_skip(url: str, seen: Seen, site: Site) -> Answer:
    """A story link that has no LinkRecord was forgotten, because a rule or a date came to leave it out."""
    link, rule = seen.link, _rule_against(url, site)
    if seen.group not in STORY_GROUPS:
        reason = reason_of(seen.group)
    else:
        reason = link.reason if seen.group == LISTED and link.url else rule or "forgotten"
    text = f"{in_words(reason)}."
    advice = advice_for_skip(reason, site, url, as_moment(link.dated) if link.dated else None)
    if rule and rule != reason and reason != "other_site":
        text, advice = f"{text} {in_words(rule)}.", advice_for_skip(rule, site)
    elif site.start and (
        (reason in _OF_RULES and not rule) or (site.links.is_article(url) and reason.endswith("_link"))
    ):
        text = f"It was skipped under earlier rules. {text}"
        advice = f"Today's rules take it, if a listing still shows it: newsbeat collect {shlex.quote(site.name)}"
    return Answer(
        url=url, outcome="skipped", reason=reason, site=site.name, listing=seen.listing, seen=as_moment(link.seen),
        text=text, advice=advice,
    )  # fmt: skip


def _rule_against(url: str, site: Site) -> str | None:
    if site.links.ignores(url):
        return _OF_RULES[0]
    return _OF_RULES[1] if site.links.articles and not site.links.is_article(url) else None


def without_secrets(answer: Answer, keys: frozenset[str]) -> Answer:
    texts = {name: getattr(answer, name) for name in ("url", "listing", "text", "advice")}
    shown: dict[str, Any] = {name: text and redacted(masked(text, keys)) for name, text in texts.items()}
    return replace(answer, **shown)
