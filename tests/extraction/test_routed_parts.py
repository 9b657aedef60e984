"""The pages of a story in an app that names them by routes."""

import pytest

from newsbeat.extraction import part_links
from newsbeat.markup import parse


@pytest.mark.parametrize("prefix", ["", "/"])
@pytest.mark.parametrize("ending", ["/2", "?page=2"])
def test_a_route_leads_to_the_next_page(prefix, ending):
    url = "https://example.org/#/news/50001"
    tree = parse(f'<a href="#top">Top</a><a href="{prefix}#/news/50001{ending}">2</a>'.encode())
    assert part_links(tree, url, url, 1).next.url == url + ending


def test_on_a_plain_page_a_route_is_only_an_anchor():
    url = "https://example.org/news/50001"
    assert not part_links(parse(b'<a href="/news/50001#/page/2">Next page</a>'), url, url, 1).are_several
