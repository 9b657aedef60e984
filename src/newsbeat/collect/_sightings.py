"""What a page shows of each address that it links to."""

from dataclasses import dataclass

from newsbeat.crawl import Response
from newsbeat.markup import Node, Tree, buried_links, tidy, with_holders
from newsbeat.urls.addresses import Resolver, address_id, without_tracking

_MENUS = "nav,[role=navigation],[role=contentinfo],footer,#footer,.footer,.site-footer"
_STORIES, _FOOTERS = "article,main", "footer,.footer"
_HEADINGS = "h1,h2,h3,h4"
_LONGEST_TEXT = 2000


@dataclass(slots=True)
class Sighting:
    url: str
    text: str = ""  # the longest of its links
    in_menu: bool = False  # every link to it is in a menu or the site's footer
    in_heading: bool = False


def sightings_on(page: Response) -> dict[str, Sighting]:
    """By the ids of their addresses, in the page's order."""
    tree, resolve = page.tree, Resolver(page.base_url, lambda: page.encoding).resolve
    footers = [footer for story in _outermost(tree, _STORIES) for footer in _outermost(story, _FOOTERS)]
    menus = _links_in(_outermost(tree, _MENUS)) - _links_in(footers)
    titles = _outermost(tree, _HEADINGS)
    headings, buried = _links_in(titles) | with_holders(titles), buried_links(tree)
    sightings: dict[str, Sighting] = {}
    for node in tree.css("a[href],area[href]"):
        if url := resolve(node.attrs["href"] or ""):
            seen = sightings.setdefault(address_id(url), Sighting(without_tracking(url), in_menu=True))
            seen.text = max(seen.text, "" if node.mem_id in buried else _text_of(node)[:_LONGEST_TEXT], key=len)
            seen.in_menu &= node.mem_id in menus
            seen.in_heading |= node.mem_id in headings
    return sightings


def _outermost(root: Tree | Node, selector: str) -> list[Node]:
    """Selectors such as "main footer a" would say it shorter, in time that grows with the cube of the nesting."""
    found, inner = [], set[int]()
    for node in root.css(selector):
        if node.mem_id not in inner:
            found.append(node)
            inner.update(each.mem_id for each in node.css(selector))
    return found


def _links_in(holders: list[Node]) -> set[int]:
    return {link.mem_id for holder in holders for link in holder.css("a")}


def _text_of(link: Node) -> str:
    if text := tidy(link.text(separator=" ")):
        return text
    attributes, picture = link.attributes, link.css_first("img[alt]")
    return tidy(attributes.get("aria-label") or attributes.get("title") or (picture and picture.attrs["alt"]) or "")
