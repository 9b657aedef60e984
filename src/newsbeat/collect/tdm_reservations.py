"""What a publisher asks of those who copy a story, beyond what its page says: headers, and the TDMRep file."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from urllib.parse import unquote

from newsbeat._structs import replace
from newsbeat.crawl import Context, CrawlError, Fetcher, Options, Response
from newsbeat.records import RESERVATIONS
from newsbeat.store import TdmRules
from newsbeat.urls.addresses import origin_of

_FILE = "/.well-known/tdmrep.json"
_LIFETIME, _RETRY = timedelta(days=7), timedelta(hours=1)
_LARGEST = 512 * 1024
_MOST_RULES = 200
_MOST_ORIGINS = 20


def stated_in_headers(response: Response) -> dict[str, bool]:
    stated = dict.fromkeys(response.directives & {*RESERVATIONS} if "X-Robots-Tag" in response.headers else (), True)
    if (said := response.headers.get("tdm-reservation", "").strip()) in ("0", "1"):
        stated["tdm"] = said == "1"
    return stated


class TdmCache:
    """What the TDMRep files of a site's origins say. `rules` is kept from one round to the next."""

    def __init__(self, rules: Mapping[str, TdmRules], fetcher: Fetcher, options: Options, now: datetime) -> None:
        self.rules, self._fetcher, self._options, self._now = rules, fetcher, options, now

    async def reservations_of(self, url: str, stated: dict[str, bool], *, public_only: bool) -> list[str]:
        """`stated` is what the page and its headers say. By TDMRep, that overrules the file."""
        if "tdm" not in stated:
            places = (await self._of(origin_of(url), public_only)).places
            path = unquote(url[url.index("/", 8) :])
            stated = stated | {"tdm": next((reserved for place, reserved in places if _covers(place, path)), False)}
        return [name for name in RESERVATIONS if stated.get(name)]

    async def _of(self, origin: str, public_only: bool) -> TdmRules:
        now, known = self._now, self.rules.get(origin)
        if known and now < known.until <= now + _LIFETIME:
            return known
        rules = TdmRules(now + _RETRY, known.places if known else ())
        try:
            options = replace(self._options, binary=True, max_size=_LARGEST, retries=0)
            ctx = Context(origin + _FILE, public_only=public_only)
            response = await self._fetcher.fetch(ctx, options=options, may_follow=lambda url: url.endswith(_FILE))
            if response.ok or not CrawlError.for_status(ctx, response.status).passing:
                rules = TdmRules(now + _LIFETIME, _places_in(response.body) if response.ok else ())
        except CrawlError as error:
            rules = rules if error.passing else TdmRules(now + _LIFETIME)
        others = [each for each in self.rules.items() if each[0] != origin]
        self.rules = dict([*others[1 - _MOST_ORIGINS :], (origin, rules)])
        return rules


def _places_in(body: bytes) -> tuple[tuple[str, bool], ...]:
    try:
        listed = json.loads(body)
    except (ValueError, RecursionError):
        return ()
    rules = [each for each in (listed if isinstance(listed, list) else [listed]) if isinstance(each, dict)]
    places = ((each.get("location"), str(each.get("tdm-reservation")).lower()) for each in rules[:_MOST_RULES])
    return tuple((unquote(place)[:500], said in ("1", "true")) for place, said in places if isinstance(place, str))


def _covers(place: str, path: str) -> bool:
    """As in robots.txt: a beginning of the path, with * for anything and $ for the end."""
    first, *parts = place.replace("$", "\n").split("*")
    path, at = path + "\n", len(first)
    if not path.startswith(first):
        return False
    for part in parts:
        if (at := path.find(part, at)) < 0:
            return False
        at += len(part)
    return True
