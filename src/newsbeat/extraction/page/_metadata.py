"""What a page says of itself in meta tags and links, including its reservations against copying."""

from newsbeat.extraction.page._text import LONGEST_VALUE, clean
from newsbeat.markup import Node, Tree
from newsbeat.records import RESERVATIONS

_NAMING = ("property", "name", "itemprop", "http-equiv")
_MOST_ALIKE = 200  # tags of one name


class Metadata:
    def __init__(self, tree: Tree) -> None:
        self._values: dict[str, list[str]] = {}
        self.names = self._values.keys()
        self._firsts: dict[str, str] = {}  # several fields ask for the same few
        self.linked_data: list[str] = []
        self.scripts: list[Node] = []  # all others
        self._tree = tree
        for node in tree.css("meta,script:not([src])"):
            attributes = node.attributes
            if content := attributes.get("content") or attributes.get("value"):
                for key in _NAMING:
                    if key in attributes:
                        self._values.setdefault((attributes[key] or "").lower(), []).append(content[:LONGEST_VALUE])
            elif "ld+json" in (attributes.get("type") or "").lower():
                self.linked_data.append(node.text())
            else:
                self.scripts.append(node)
        title = tree.css_first("title")
        self.title = clean(title.text()[:LONGEST_VALUE]) if title and (title.parent or title).tag != "svg" else ""

    def link(self, rel: str) -> str:
        node = self._tree.css_first(f"link[rel={rel} i]")
        return (node and node.attrs.get("href")) or ""

    def all(self, name: str) -> list[str]:
        return (
            [value for value in map(clean, self._values[name][:_MOST_ALIKE]) if value] if name in self._values else []
        )

    def get(self, name: str) -> str:
        if name not in self._values:
            return ""
        if name not in self._firsts:
            self._firsts[name] = next(filter(None, map(clean, self._values[name])), "")
        return self._firsts[name]

    def each(self, *names: str) -> list[tuple[str, str]]:
        """The value and the source of each of these tags that is there."""
        return [(value, f"meta:{name}") for name in names if name in self._values and (value := self.get(name))]


def reservations_in(meta: Metadata) -> dict[str, bool]:
    """What its meta tags ask of those who copy it, by the names of RESERVATIONS. Only TDM can be expressly allowed."""
    words = " ".join([*meta.all("robots"), *meta.all("newsbeat")]).lower().replace(",", " ").replace(";", " ").split()
    stated = {name: True for name in RESERVATIONS if name in words and name != "tdm"}
    if (mining := meta.get("tdm-reservation")) in ("0", "1"):
        stated["tdm"] = mining == "1"
    return stated
