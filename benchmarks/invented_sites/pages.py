"""A story in a layout, as it is served at one moment."""

from datetime import datetime
from html import escape
from random import Random

from invented_sites import dates, metadata
from invented_sites.facts import Facts
from invented_sites.layouts import Layout
from invented_sites.markup import Markup
from invented_sites.stories import Block, Newsroom, Story

LISTED = 14


def front_page(room: Newsroom) -> str:
    links = (f'<h2><a href="{each.path}">{escape(each.title)}</a></h2>' for each in room.stories[: -LISTED - 1 : -1])
    return f'<!doctype html><meta charset="utf-8"><title>{room.name}</title><main>{"".join(links)}</main>'


class StoryPage:
    def __init__(self, story: Story, layout: Layout, room: Newsroom, now: datetime) -> None:
        self.story, self.layout, self.room, self.now = story, layout, room, now
        self.el, self.words, self.facts = Markup(layout), room.language.labels, Facts(story, layout, room.language, now)
        self.chance = Random(f"{story.number} {now:%j %H}")  # teasers and adverts rotate by the hour
        self.others = [each for each in room.stories[-LISTED:] if each is not story]

    def html(self) -> str:
        el, story = self.el, self.story
        own = f"post-{story.number} format-{story.kind} has-{len(story.blocks)}" * self._has("story classes")
        article = el("article", "story", self._head(), el.wrapped(self._body()), self._end(), more_classes=own)
        side = el("aside", "side", self._facts("side")) if self.layout["facts place"] == "side" else ""
        page = el(
            "main", "page", self._teasers("teasers before"), el.wrapped(side, article), self._teasers("teasers after")
        )
        foot = el("footer", "foot", f"© {self.now.year} {self.room.name}")
        head, language = metadata.head(story, self.layout, self.room.name), self.room.language.locale.replace("_", "-")
        return f'<!doctype html><html lang="{language}">{head}<body>{self._masthead()}{page}{foot}</body></html>'

    def _has(self, extra: str) -> bool:
        return extra in self.layout.extras

    def _masthead(self) -> str:
        el, language, tag = self.el, self.room.language, self.layout["logo tag"]
        form = self.layout["date format"]
        form = "full" if form.startswith(("relative", "attribute")) else form
        today = el(
            "span", "today", dates.show(self.now.astimezone(self.room.zone), form, language.locale, self.now).text
        )
        menu = el("nav", "menu", *(el.name("a", "tag", name, "category") + " " for name in language.sections))
        logo = f'<{tag}><a href="/">{self.room.name}</a></{tag}>'
        return el("header", "masthead", logo, today * self._has("today"), menu * self._has("menu"))

    def _head(self) -> str:
        el, story, layout = self.el, self.story, self.layout
        kicker = el("span", "kicker", story.kicker) + " " if story.kicker else ""
        return el(
            "header",
            "head",
            self._section(),
            self._facts("above title"),
            kicker * (layout["kicker"] == "above"),
            el(layout["title tag"], "title", kicker * (layout["kicker"] == "inside"), escape(story.title)),
            self._standfirst("head"),
            self._picture(0) if story.photographer else "",
            self._facts("below title"),
        )

    def _section(self) -> str:
        place, section = self.layout["section place"], self.facts.section()
        if place == "crumbs":
            return self.el("nav", "crumbs", f'<a href="/">{self.words["home"]}</a>', section and f" › {section}")
        return f"<div>{section}</div>" if section and place == "above title" else ""

    def _facts(self, place: str) -> str:
        order, chosen = self.layout.order, self.layout["facts place"]
        if chosen != "authors at end":
            return self.facts.block(order) if place == chosen else ""
        people = [name for name in order if name in ("authors", "editor", "photographer")]
        return self.facts.block({"end": people, "below title": [n for n in order if n not in people]}.get(place, ()))

    def _standfirst(self, place: str) -> str:
        text = self.story.standfirst
        return self.el("p", "standfirst", escape(text)) if text and self.layout["standfirst"] == place else ""

    def _body(self) -> str:
        el, story = self.el, self.story
        if story.kind == "photo":
            return el("div", "body", *map(self._picture, range(1, 5)))
        blocks, containers = [self._block(each) for each in story.blocks], self.layout["containers"]
        size, parts = 1 if containers == "each block" else 3, [self._standfirst("body")]
        for start in range(0, len(blocks), size):
            run = "".join(blocks[start : start + size])
            parts.append(run if containers == "one" else el("section", "chunk", run))
            if start + size < len(blocks) and self.chance.random() < size / 3:
                parts.append(self._interruption())
        wall = el("div", "wall", f'<a href="/subscribe">{self.words["subscribe"]}</a>')
        return el("div", "body", *parts, wall * (story.kind == "paywalled"))

    def _block(self, block: Block) -> str:
        text, style = escape(block.texts[0]), self.layout["paragraphs"]
        if block.kind == "ul":
            return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in block.texts)}</ul>"
        if block.kind != "p":
            return f"<h2>{text}</h2>" if block.kind == "h2" else f"<blockquote><p>{text}</p></blockquote>"
        noun = self.chance.choice(self.room.language.nouns)
        text = text.replace(noun, self.chance.choice(('<a href="/p/1">{}</a>', "<em>{}</em>")).format(noun), 1)
        if style == "br":
            return f"{text}<br><br>"
        return (
            f"<p>{text}</p>"
            if style == "p" and self.layout["classes"] == "theme"
            else self.el(style, "paragraph", text)
        )

    def _interruption(self) -> str:
        el, other = self.el, self.chance.choice(self.others)
        link = f'<a href="{other.path}">{escape(other.title)}</a>'
        kinds = {
            "adverts": el("div", "advert", el("span", "label", self.words["advert"]), "<ins></ins>"),
            "pictures": self._picture(self.chance.randint(1, 4)),
            "read also": el("div", "also", f"<p><strong>{self.words['also']}:</strong> {link}</p>"),
        }
        return self.chance.choice([html for kind, html in kinds.items() if self._has(kind)] or [""])

    def _picture(self, number: int) -> str:
        credit = f"{self.words['photo']}: {self.story.photographer or self.room.photographers[0]}"
        caption = self.el("figcaption", "caption", escape(f"{self.story.captions[number]} {credit}"))
        return self.el("figure", "figure", f'<img src="/img/{self.story.number}-{number}.jpg" alt="">', caption)

    def _end(self) -> str:
        el = self.el
        tags = [el.name("a", "tag", tag, "tag") + " " for tag in self.story.tags if self.layout.removed != "topics"]
        share = el("div", "share", f'<button>{self.words["share"]}</button> <a href="mailto:">E-mail</a>')
        return (
            self._facts("end")
            + el("div", "tags", self.words["tags"], ": ", *tags) * bool(tags)
            + share * self._has("share")
        )

    def _teasers(self, place: str) -> str:
        if not self._has(place):
            return ""
        teasers = map(self._teaser, self.chance.sample(self.others, self.chance.randint(2, 4)))
        return self.el("aside", "side", f"<h3>{self.words['latest']}</h3>", *teasers)

    def _teaser(self, other: Story) -> str:
        """Built from the same components as the story's own facts, so it has their classes."""
        facts = Facts(other, self.layout, self.room.language, self.now)
        title = f'<h3><a href="{other.path}">{escape(other.title)}</a></h3>'
        return self.el("article", "teaser", facts.section(), title, facts.authors(), " ", facts.published())
