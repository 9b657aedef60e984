"""What a page says of itself in its head."""

import json
from html import escape

from invented_sites.layouts import Layout
from invented_sites.stories import Story


def head(story: Story, layout: Layout, site: str) -> str:
    window = {"title | site": f"{story.title} | {site}", "site: title": f"{site}: {story.title}", "site": site}
    writers = {"json-ld": _json_ld, "meta": _meta_tags, "og:title": _social_title}
    metadata = "".join(writers[kind](story, layout.removed, site) for kind in layout["metadata"].split())
    return f'<head><meta charset="utf-8"><title>{escape(window[layout["window title"]])}</title>{metadata}</head>'


def _json_ld(story: Story, removed: str | None, site: str) -> str:
    by_field = {
        "title": {"headline": story.title, "isAccessibleForFree": story.kind != "paywalled"},
        "authors": {"author": [{"@type": "Person", "name": name} for name in story.authors]},
        "published": {
            "datePublished": story.published.isoformat(),
            "dateModified": (story.updated or story.published).isoformat(),
        },
        "topics": {"articleSection": story.section, "keywords": story.tags},
    }
    data = {"@context": "https://schema.org", "@type": "NewsArticle", "publisher": {"name": site}}
    data |= {key: value for field, keys in by_field.items() if field != removed for key, value in keys.items()}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def _meta_tags(story: Story, removed: str | None, site: str) -> str:
    by_field = {
        "title": [("og:type", "article")],
        "authors": [("author", name) for name in story.authors],
        "published": [("article:published_time", story.published.isoformat())],
        "topics": [("article:section", story.section), *(("article:tag", tag) for tag in story.tags)],
    }
    tags = (_meta(*pair) for field, pairs in by_field.items() if field != removed for pair in pairs)
    return _social_title(story, removed, site) + "".join(tags)


def _social_title(story: Story, removed: str | None, site: str) -> str:
    return _meta("og:title", story.title) + _meta("og:site_name", site)


def _meta(name: str, content: str) -> str:
    return f'<meta {"property" if ":" in name else "name"}="{name}" content="{escape(content)}">'
