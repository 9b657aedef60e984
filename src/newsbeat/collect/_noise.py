"""Learns the query parameters that make no difference on a site, such as its session id."""

from collections.abc import Mapping

_PROOF = 3  # stories that were found again under another value
_MOST = 20


def sole_difference(url: str, other: str) -> str | None:
    """The one parameter in which two addresses differ."""
    (page, _, query), (other_page, _, other_query) = url.partition("?"), other.partition("?")
    names = {pair.partition("=")[0] for pair in set(query.split("&")) ^ set(other_query.split("&")) if pair}
    return names.pop() if page == other_page and len(names) == 1 else None


def without(names: tuple[str, ...], url: str) -> str:
    page, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names)
    return f"{page}?{kept}" if kept else page


def learnt_noise(known: tuple[str, ...], seen: Mapping[str, set[str]], stored: list[str]) -> tuple[str, ...]:
    """`seen` has the stories met again, by parameter. One that tells any `stored` addresses apart is no noise."""
    fresh = [name for name, stories in seen.items() if len(stories) >= _PROOF and name not in known]
    idle = [name for name in fresh if len({without((name,), url) for url in stored}) == len(set(stored))]
    return (*known, *idle)[:_MOST]
