"""Writes elements in a layout's manner."""

from html import escape
from zlib import crc32

from invented_sites.class_names import classes
from invented_sites.layouts import Layout

_LANDMARKS = {"header", "nav", "main", "article", "section", "aside", "footer", "figure", "figcaption"}


class Markup:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def __call__(self, tag: str, part: str, *inside: str, attributes: str = "", more_classes: str = "") -> str:
        tag = "div" if tag in _LANDMARKS and self.layout["landmarks"] == "div" else tag
        names = f"{classes(part, self.layout['classes'], self.layout.build)} {more_classes}".strip()
        opening = " ".join(filter(None, (tag, names and f'class="{names}"', attributes)))
        return f"<{opening}>{''.join(inside)}</{tag}>"

    def name(self, tag: str, part: str, text: str, folder: str) -> str:
        """A person's or a topic's, which may link to its own page."""
        if tag == "text":
            return escape(text)
        number = crc32(text.encode()) % 900
        address = f"/{folder}/{folder[0]}{number}/" if self.layout["links"] == "named" else f"/p/{number}"
        return self(tag, part, escape(text), attributes=f'href="{address}"' * (tag == "a"))

    def wrapped(self, *inside: str) -> str:
        html = "".join(inside)
        for _ in range(self.layout["wrappers"]):
            html = self("div", "wrap", html)
        return html
