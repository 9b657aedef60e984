"""Invented pages that are no stories."""

import json

from support.paper import as_html, page, paragraphs, words

WEBSITE = '<meta property="og:type" content="website">'


def linked_data(**item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def landing_page(title, head=WEBSITE, top="", lang="en"):
    """A few lines in each of many boxes, between buttons."""
    boxes = "".join(
        f'<section class="band-{n}"><div><h2>{words((title, n), 2)}</h2><p>{words((title, n, 1), 16)}.</p></div>'
        f'<a class="btn" href="/start">Get started</a><button>More</button></section>'
        for n in range(7)
    )
    praise = f'<div class="testimonials"><p>{words(title, 9)}</p></div>'
    return page(f'<div class="hero"><h1>{title}</h1>{top}</div>{boxes}{praise}', head, lang, title)


def product_page(head="", top="", title="Enamel camping mug with a lid"):
    return page(f"<main><h1>{title}</h1>{top}<div>{as_html(paragraphs(title))}</div></main>", head, title=title)
