"""Reads the dashboard's pages."""

from newsbeat.markup import parse, tidy

HOSTILE = """"'></title></pre><img src=x onerror=alert(1)><script>alert(1)</script>"""


def tree(served, path, status=200, **parameters):
    answer = served.get(path, **parameters)
    assert (answer.status, answer.headers.get_content_type()) == (status, "text/html"), answer.text
    return parse(answer.text.encode())


def texts(page, css):
    return [tidy(node.text()) for node in page.css(css)]


def said(page, css="main"):
    return " ".join(texts(page, css))


def href(page, css):
    return page.css_first(css).attributes["href"]
