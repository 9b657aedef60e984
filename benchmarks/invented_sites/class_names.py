"""The classes that each way of building a site gives to the parts of a page."""

from functools import lru_cache
from random import Random
from string import ascii_letters

# For each part: as a CMS theme names it, in a developer's own words, and the look that it shares with other parts.
PARTS = {
    "masthead": ("site-header", "topbar", "row"),
    "menu": ("main-navigation", "rail", "row"),
    "today": ("current-date", "now", "small"),
    "page": ("site-content", "shell", "box"),
    "story": ("post", "piece", "box"),
    "head": ("entry-header", "opener", "box"),
    "title": ("entry-title", "hed", "large"),
    "kicker": ("kicker", "eyebrow", "small"),
    "standfirst": ("standfirst", "dek", "lead"),
    "facts": ("entry-meta", "strip", "row"),
    "fact": ("meta-item", "cell", "small"),
    "label": ("label", "key", "bold"),
    "authors": ("byline", "who", "small"),
    "author": ("author-name", "sig", "link"),
    "editor": ("editor-name", "resp", "link"),
    "published": ("entry-date", "when", "small"),
    "updated": ("updated", "touched", "small"),
    "section": ("category", "shelf", "link"),
    "desk": ("desk", "unit", "link"),
    "crumbs": ("breadcrumbs", "trail", "row"),
    "tags": ("tags-links", "chips", "row"),
    "tag": ("tag-link", "chip", "link"),
    "body": ("entry-content", "copy", "box"),
    "chunk": ("text-block", "slab", "box"),
    "paragraph": ("paragraph", "graf", "text"),
    "figure": ("wp-caption", "visual", "box"),
    "caption": ("caption", "under", "small"),
    "advert": ("ad-slot", "inset", "box"),
    "also": ("related-link", "nudge", "box"),
    "share": ("share-buttons", "tools", "row"),
    "side": ("sidebar", "flank", "box"),
    "teaser": ("teaser", "tile", "box"),
    "wrap": ("container", "inner", "box"),
    "wall": ("paywall", "gate", "box"),
    "foot": ("site-footer", "base", "row"),
}
LOOKS = {
    "row": "flex|items-center|gap-2|flex-wrap|md:gap-4|py-2",
    "box": "mx-auto|w-full|px-4|lg:w-2/3|max-w-[720px]|mb-6|relative",
    "small": "text-sm|text-gray-500|uppercase|tracking-wide|mr-1.5",
    "large": "text-3xl|font-bold|md:text-5xl|leading-tight",
    "lead": "text-xl|font-light|mb-4|text-gray-700",
    "bold": "font-semibold|mr-1|text-xs|text-black",
    "link": "hover:underline|text-blue-700|font-medium|text-sm",
    "text": "mb-4|leading-7|text-base|font-serif",
}
READABLE = ("theme", "theme", "theme", "bem", "own words")
SCHEMES = ("bem", "own words", "own words", "css modules", "styled", "styled", "emotion", "utility", "utility", "none")


@lru_cache(maxsize=512)
def classes(part: str, scheme: str, build: int) -> str:
    """`build` changes every generated name, as a new build of a front end does."""
    themed, own, look = PARTS[part]
    chance = Random(f"{build} {look if scheme in ('utility', 'emotion') else part}")
    noise = "".join(chance.choices(ascii_letters, k=12))
    return {
        "theme": themed,
        "bem": f"{Random(build).choice(('c-article', 'story', 'news-item'))}__{themed.removeprefix('entry-')}",
        "own words": own,
        "css modules": f"Layout_{own}__{noise[:4]}{chance.randrange(10)}",
        "styled": f"sc-{noise[:6]} {noise[6:]}",
        "emotion": f"css-{chance.randrange(10)}{noise[:6].lower()}",  # hashed from the style, so like parts share it
        "utility": " ".join(chance.sample(LOOKS[look].split("|"), 3)),
        "none": "",
    }[scheme]
