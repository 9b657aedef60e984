"""The selector `a[href]` also matches SVG's `<a xlink:href>`, which has no attribute named `href`."""

from newsbeat import extract
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Site

from support.paper import page, story, words

DRAWING = '<svg><a xlink:href="/tag/coast"><text>Coast</text></a></svg>'
TEXT = "".join(f"<p>{words(number, 60)}.</p>" for number in range(4))


async def test_a_front_page_with_a_link_in_a_drawing_gives_its_stories(host, clock, store):
    titles = {f"/local/{20000 + number}.html": f"Report on the {words(number, 5)}" for number in range(3)}
    teasers = "".join(f'<h2><a href="{path}">{title}</a></h2>' for path, title in titles.items())
    host.pages.update({path: story(title=title) for path, title in titles.items()})
    host.pages["/"] = page(f'{DRAWING}{teasers}<a rel="next" href="/page/2/">Older posts</a>')
    progress = Progress("daily")
    await collect([(Site(name="daily", start=(host.url + "/",), delay=0), progress)], store, {"daily"}, clock)
    assert {title for _, title in progress.headlines} == set(titles.values())


def test_a_story_with_a_link_in_a_drawing_is_read():
    html = page(f'<article><h1>Ferry fares rise again</h1>{TEXT}<div class="tags">{DRAWING}</div></article>')
    assert words(3, 60) in extract(html, "https://example.org/news/20000.html").body
