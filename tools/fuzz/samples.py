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
# pdfium finds the objects without a table of their places, and a stream's end without its length.
PDF = """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R 6 0 R]/Count 2/MediaBox[0 0 595 842]/Resources<</Font<</F 5 0 R>>>>>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
4 0 obj <<>> stream
CONTENT
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> endobj
6 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Rotate 90>> endobj
trailer <</Root 1 0 R>>
%%EOF
"""
_COLUMN = "(the ferry left the harbour early on Mon-) '\n(day, and nobody could say why.) '\n" * 3
_CONTENT = f"""BT /F 18 Tf 12 TL 60 760 Td\n(Ferry leaves early) Tj\n/F 10 Tf 0 -20 Td\n(Berlin, 4 March 2026) '
0 -20 Td\n{_COLUMN}240 72 Td\n{_COLUMN}-240 -30 Td\n(Pier) Tj 99 0 Td (12) Tj\n0 -550 Td\n(Page 1) Tj\nET"""
_OPERATORS = [
    "\n/F 6 Tf\n", "\n/F 40 Tf\n", "\n/F 0 Tf\n", "\n4 Ts (1) Tj 0 Ts\n", "\n(\\225 ) Tj\n", "\n(1. ) '\n",
    "\n(-) '\n", "\n0 1 -1 0 300 300 Tm\n", "\n80 0 Td\n", "\n-80 9 Td\n", "\n3 Tc\n", "\n(\\255) '\n",
    "\n(A) Tj\n", "\n(03/04/26) '\n",
]  # fmt: skip
SEEDS = {
    "markup": ["<p><b x=#>x", "<table><tr><td>x", "<svg><g>", "<li><div>x</div>", "<a x=#><div></a>"],
    "page": _PAGES, "listing": [_LISTING], "feed": _FEEDS, "sitemap": _SITEMAPS, "list": _LISTS, "date": _DATES,
    "pdf": [_CONTENT, PDF.replace("CONTENT", _CONTENT)],
}  # fmt: skip
PIECES = {
    "markup": _HTML, "page": _HTML, "listing": _HTML, "feed": _XML, "sitemap": _XML, "list": [*_XML, *',;\t"\n'],
    "date": VALUES, "pdf": _OPERATORS,
}  # fmt: skip
