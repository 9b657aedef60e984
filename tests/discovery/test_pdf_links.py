import random

import pytest

from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import links_on
from newsbeat.discovery.link_shapes import judge_links

SITE = "https://example.org"
HEADLINES = ["Ferry fares rise again in May", "Library to close for a year of repairs", "Harbour board delays its vote"]
SUMMARY = "The board said on Monday that it had weighed all of the objections, and would say more in June."


def taken(markup):
    page = Response(
        200,
        {"Content-Type": "text/html"},
        f"<body><h1>Press releases and other statements</h1>{markup}",
        url=SITE + "/press",
    )
    links = links_on(page)
    skips, _ = judge_links(links)
    return {link.url.removeprefix(SITE): link.text for key, link in links.items() if key not in skips}


@pytest.mark.parametrize(
    "address", ["/wp-content/uploads/pr{}.pdf", "/download.php?id={}", "/a/{}.PDF?__blob=file&v=2"]
)
@pytest.mark.parametrize(
    ("around", "row"),
    [
        ("<ul>{}</ul>", '<li><a href="{url}">{title} (PDF, 40 KB)</a></li>'),
        ("<ul>{}</ul>", '<li><a href="{url}"><img src="i.png" alt="PDF"> {title} [pdf, 1,2 MB]</a></li>'),
        ("<ul>{}</ul>", '<li>{title} - <a href="{url}">PDF</a></li>'),
        ("<ul>{}</ul>", '<li><a href="{url}"><img src="i.png" alt="PDF"></a> {title}</li>'),
        ("<table>{}</table>", '<tr><td>4 March 2026<td>{title}<td><a href="{url}">Download</a></tr>'),
        ("<table>{}</table>", '<tr><td><a href="{url}">PDF</a><td>{title}<td>4 March 2026</tr>'),
        ("<div>{}</div>", '<div><h3>{title}</h3><p>{summary}</p><div><a href="{url}">Download (PDF)</a></div></div>'),
        ("<div>{}</div>", '<div><div><span>{title}</span></div><div><a href="{url}">Download</a></div></div>'),
        (
            "<div>{}</div>",
            '<article><h2>{title}</h2><ul><li><a href="{url}">Download the press release</a></ul></article>',
        ),
        ("<main>{}</main>", '<h3>{title}</h3><p>{summary} <a href="{url}">Download</a></p>'),
        ("<main>{}</main>", '<p><b>{title}</b><br>{summary}<br><a href="{url}">PDF, 40 KB</a></p>'),
        ("<ul>{}</ul>", '<li><h3>{title}</h3><a href="/tag/x">Office of Ports and Piers</a> <a href="{url}">PDF</a>'),
        ("<ul>{}</ul>", '<li><a href="{url}"><img src="i.png" alt=""></a><b>{title}</b> <a href="{url}">PDF</a>'),
        ("<dl>{}</dl>", '<dt>{title}</dt><dd><a href="{url}">Herunterladen</a></dd>'),
        ("<p>{}</p>", '{title} <a href="{url}">[PDF]</a><br>'),
    ],
)
def test_a_file_is_a_story_under_the_headline_in_or_beside_its_link(address, around, row):
    files = {address.format(number): title for number, title in enumerate(HEADLINES)}
    rows = "".join(row.format(url=url, title=title, summary=SUMMARY) for url, title in files.items())
    assert taken(around.format(rows)) == files


@pytest.mark.parametrize(
    "text", ["Quill v Harbour Board", "Press release No 12/2026", "Council simplifies application form for grants"]
)
def test_cases_numbered_releases_and_news_of_forms_are_stories(text):
    assert taken(f'<a href="/a.pdf">{text}</a>') == {"/a.pdf": text}


@pytest.mark.parametrize(
    "markup",
    [
        f'<footer><a href="/a.pdf">{HEADLINES[0]}</a></footer>',
        f'<nav><a href="/a.pdf">{HEADLINES[0]}</a></nav>',
        '<a href="/a.pdf">Advertising rate card 2026 (PDF, 2 MB)</a>',
        '<a href="/a.pdf">Download our advertising rates for 2026</a>',
        '<a href="/a.pdf">Press accreditation form for journalists</a>',
        '<a href="/a.pdf">General terms and conditions of sale</a>',
        '<li>Application form for a mooring permit <a href="/download.php?id=71234">Download</a>',
        '<a href="/forms/b12.pdf">Change of address or of name</a>',
        '<p>See the <a href="/a.pdf">map of the routes and piers</a> before you travel.',
        '<a href="/2026/03/04/a-long-name-for-a-file.pdf">Download</a>',
        f'<a href="/a.docx">{HEADLINES[0]} (download)</a>',
    ],
)
def test_other_files_are_left_alone(markup):
    assert taken(markup) == {}


@pytest.mark.parametrize(
    "copy",
    [
        '<a href="/files/1.pdf">PDF</a>',
        '<p><a href="/download.php?id=12345">Download as PDF</a></p>',
        f'<a href="/files/1.pdf">{HEADLINES[0]} (PDF)</a>',
        '<a href="/news/ferry-fares.pdf">Print version of this story for reading</a>',
    ],
)
def test_the_copy_of_a_web_page_is_left_alone(copy):
    story = f'<h3><a href="/news/ferry-fares.html">{HEADLINES[0]}</a></h3>'
    other = f'<li><a href="/files/2.pdf">{HEADLINES[1]}</a></li>'
    assert set(taken(f"<ul><li>{story}{copy}</li>{other}</ul>")) == {"/news/ferry-fares.html", "/files/2.pdf"}


def test_a_headline_about_pdf_leads_to_a_web_page():
    text = "Why the council still publishes in PDF"
    assert taken(f'<a href="/news/why">{text}</a>') == {"/news/why": text}


@pytest.mark.parametrize("seed", range(30))
def test_a_headline_is_always_text_of_the_page(seed):
    chance = random.Random(seed)
    pieces = [
        *"<li> <tr> <td> <div> </div> <h3> </h3> <p> <table> <br> <!---->".split(),
        *(f"<i>{each}</i>" for each in HEADLINES),
    ]
    markup = "".join(chance.choice([*pieces, f'<a href="/{at}.pdf">PDF</a>']) for at in range(80))
    assert all(any(each in text for each in HEADLINES) for text in taken(markup).values())
