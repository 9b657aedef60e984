from newsbeat.crawl import Response
from newsbeat.discovery.link_filter import links_on

URL = "https://daily.example/"


def page(html):
    return Response(200, {"Content-Type": "text/html"}, html, url=URL)


def test_links_under_thousands_of_footers_are_in_a_menu_unless_the_footer_is_a_storys():
    links = "".join(f"<a href=/{number}>x</a>" for number in range(1000))
    html = f"<main><footer><a href=/own>x</a></footer></main>{'<footer>' * 3000}{links}"
    assert [each.in_menu for each in links_on(page(html)).values()] == [False] + [True] * 1000


def test_links_within_links_do_not_each_repeat_the_page():
    html = "".join(f"<a href=/{number}><object>word " for number in range(1000))
    texts = [each.text for each in links_on(page(html)).values()]
    assert len(texts) == 1000 and sum(map(len, texts)) <= 6000


def test_an_endless_base_address_is_not_repeated_in_every_link():
    assert [link.url for link in page(f"<base href='/{'a' * 100_000}/'><a href=b>x</a>").links] == [URL + "b"]


def test_a_nul_gets_into_no_title_and_no_link():
    scanned = page("<html><title>Da\0ily</title><a href=/a>Fer\0ry</a><a href=/b title='Pi\0er'></a>")
    assert [scanned.title, *(link.text for link in scanned.links)] == ["Daily", "Ferry", "Pier"]
