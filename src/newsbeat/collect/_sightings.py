"""What a page shows of each address that it links to."""

from dataclasses import dataclass

from newsbeat._addresses import Resolver, address_id, without_tracking
from newsbeat._markup import Node, tidy
from newsbeat.crawl import Response

_MENUS = "nav a,[role=navigation] a,[role=contentinfo] a,footer a,#footer a,.footer a,.site-footer a"
_STORY_FOOTERS = "article footer a,main footer a,article .footer a,main .footer a"
_HEADINGS = ":is(h1,h2,h3,h4) a,a:has(h1,h2,h3,h4)"


@dataclass(slots=True)
class Sighting:
    url: str
    text: str = ""  # the longest of its links
    in_menu: bool = False  # every link to it is in a menu or the site's footer
    in_heading: bool = False


def sightings_on(page: Response) -> dict[str, Sighting]:
    """By the ids of their addresses, in the page's order."""
    tree, resolve = page.tree, Resolver(page.base_url, lambda: page.encoding).resolve
    menus, footers, headings = (
        {node.mem_id for node in tree.css(selector)} for selector in (_MENUS, _STORY_FOOTERS, _HEADINGS)
    )
    menus -= footers
    sightings: dict[str, Sighting] = {}
    for node in tree.css("a[href],area[href]"):
        if url := resolve(node.attrs["href"] or ""):
            seen = sightings.setdefault(address_id(url), Sighting(without_tracking(url), in_menu=True))
            seen.text = max(seen.text, _text_of(node), key=len)
            seen.in_menu &= node.mem_id in menus
            seen.in_heading |= node.mem_id in headings
    return sightings


def _text_of(link: Node) -> str:
    if text := tidy(link.text(separator=" ")):
        return text
    attributes, picture = link.attributes, link.css_first("img[alt]")
    return tidy(attributes.get("aria-label") or attributes.get("title") or (picture and picture.attrs["alt"]) or "")
