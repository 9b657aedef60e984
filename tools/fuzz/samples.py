"""Invented inputs to start from, and pieces to put into them."""

import json

_TEXT = "The ferry left the harbour early on Monday, and nobody on the quay could say why it did so."
_PARAGRAPHS = "".join(f"<p>{_TEXT} <a href='/pier/{n}'>Pier <b>{n}</b></a> stayed shut.</p>" for n in range(5))
_FACTS = {
    "@type": "NewsArticle", "headline": "Ferry leaves early", "author": [{"@id": "#a"}, {"name": "Osk Tarn"}],
    "datePublished": "2026-03-04T23:30:00Z", "dateModified": "2026-03-05", "keywords": ["ferry", "harbour"],
    "image": {"url": "/a.jpg"}, "publisher": {"name": "Daily"}, "isAccessibleForFree": "true", "inLanguage": "en",
    "articleSection": "Local", "articleBody": _TEXT, "liveBlogUpdate": [{"headline": "Gone"}],
}  # fmt: skip
_DATA = {"story": {"title": "Ferry leaves early", "blocks": [{"type": "p", "text": _TEXT * 2}] * 3}}
_HEAD = '<html lang="en-GB"><title>Ferry leaves early | Daily</title><link rel="canonical" href="/news/1">'
_PAGES = [
    f"""{_HEAD}<meta name="author" content="Wren Quill"><meta name="keywords" content="ferry, quay">
<meta property="article:published_time" content="2026-03-04T10:00:00+01:00"><nav><a href="/">Home</a></nav>
<ol class="breadcrumb"><li><a href="/local/">Local</a></ol><article><h1>Ferry leaves early</h1>
<div class="byline">By Wren Quill, <time datetime="2026-03-04">4 March 2026, 10:15</time></div>{_PARAGRAPHS}
<ol start="3"><li>One thing.<li><blockquote>Another.</blockquote></ol><table><tr><th>Pier<td>12</table>
<pre>a  b</pre><img src="/a.jpg" width="640"></article><div class="comments"><p>Late again.</div><footer>©</footer>""",
    f'{_HEAD}<script type="application/ld+json">{json.dumps(_FACTS)}</script><h1>Ferry leaves early</h1><p>{_TEXT}',
    f'{_HEAD}<div id="app"></div><script>window.data = {json.dumps(_DATA)}</script>',
    f'<h2>Ferry leaves early</h2><span class="date">Updated 2 hours ago</span><div class="text">{_PARAGRAPHS}</div>',
]
_LISTING = """<base href="/local/"><link rel="alternate" type="application/rss+xml" href="/feed/">
<nav><a href="/sport/">Sport</a></nav><main><h2><a href="/2026/03/ferry-leaves-harbour-early">The ferry leaves early</a>
</h2><a href="?p=12345"><img alt="Pier"></a><a rel="next" href="/page/2/">Older posts</a></main>"""
_FEEDS = [
    """<rss><channel><atom:link rel="next" href="?paged=2"/><item><title><![CDATA[Ferry]]></title>
<link>https://daily.example/2026/03/ferry</link><pubDate>Wed, 04 Mar 2026 10:00:00 +0100</pubDate>
<author>desk@daily.example (Wren Quill)</author><category>Local</category></item></channel></rss>""",
    """<feed><entry><title type="html">Ferry &amp; pier</title><link href="/news/12345"/>
<updated>2026-03-04T10:00:00Z</updated><author><name>Osk Tarn</name></author><category term="a"/></entry></feed>""",
    json.dumps({"next_url": "/2", "items": [{"url": "/news/1", "title": "Ferry", "date_published": "2026-03-04"}]}),
]
_SITEMAPS = [
    """<urlset><url><loc>https://daily.example/2026/03/04/ferry</loc><lastmod>2026-03-04</lastmod><news:news>
<news:publication_date>2026-03-04T10:00:00Z</news:publication_date></news:news></url></urlset>""",
    """<sitemapindex><sitemap><loc>/map-2026-03.xml</loc><lastmod>2026-03-04T10:00:00Z</lastmod></sitemap>
<sitemap><loc>/map.xml?yyyy=2026&amp;mm=02&amp;dd=28</loc></sitemap><sitemap><loc>/part-7.xml</loc></sitemap>""",
    "https://daily.example/news/12345\nhttps://daily.example/2026/mar/ferry\n",
]
_LISTS = [
    '<opml><body><outline text="News"><outline title="Daily" type="rss" xmlUrl="https://daily.example/feed"/></outline>',
    'Our sites\nname;url\n"Daily";daily.example\nWeekly;https://weekly.example/\n',
    "# sites\ndaily.example\nfeed://weekly.example/rss Weekly\n",
]
_DATES = [
    "2026-03-04T10:00:00+01:00", "Wed, 04 Mar 2026 10:00:00 GMT", "4. März 2026, 10.15 Uhr", "03/04/26 9:05 pm EST",
    "2026年3月4日 10時15分", "2 hours ago", "yesterday at 10:15", "1772625600", "20260304101500", "4 марта, 10:15",
]  # fmt: skip
VALUES = [
    *_DATES, "", " ", "0", "-1", "²", "٣", "9" * 30, "9" * 5000, "1e999", "NaN", "null", "true", "[]", "{}", "[[1]]",
    '{"name": [1]}', '"\\ud800"', "\\ud800", "\\u0000", "&#0;", "&#xD800;", "&#" + "9" * 5000 + ";", "\u00ad", "\u200b",
    "\0", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-02-30", "24:60", "http://[", "//", "http://a:b",
    "http://a", "javascript:1", "İ", "ß", "|", " - ", ":", "By", "hidden", "author", "comments", "paywall", _TEXT,
]  # fmt: skip
_NAMES = (
    "a b i p li dd dt ul div span h1 h2 br nav header footer article table caption colgroup col tbody tr td th form "
    "button select option optgroup svg math mi desc foreignObject title template object noscript script style "
    "textarea xmp plaintext frameset body head nobr font ruby rt rb hr input annotation-xml x-y"
)
_TAGS = [form.format(name) for name in _NAMES.split() for form in ("<{}>", "</{}>", "<{} x=#>", "<{}/>")]
_HTML = [*_TAGS, "x", "\n", "<!--", "-->", "<![CDATA[", '<div class="author">', '<p class="lead">', "<span hidden>"]
_XML = [
    "<item>", "</item>", "<entry>", "<url>", "</url>", "<link/>", "<title>", "<guid>", "<content>", "<![CDATA[", "]]>",
    "<!--", '<!DOCTYPE a [<!ENTITY e "&e;&e;">]>', "&e;", '<?xml version="1.0" encoding="utf-16"?>', "<outline ",
]  # fmt: skip
SEEDS = {
    "markup": ["<p><b x=#>x", "<table><tr><td>x", "<svg><g>", "<li><div>x</div>", "<a x=#><div></a>"],
    "page": _PAGES, "listing": [_LISTING], "feed": _FEEDS, "sitemap": _SITEMAPS, "list": _LISTS, "date": _DATES,
}  # fmt: skip
PIECES = {
    "markup": _HTML, "page": _HTML, "listing": _HTML, "feed": _XML, "sitemap": _XML, "list": [*_XML, *',;\t"\n'],
    "date": VALUES,
}  # fmt: skip
