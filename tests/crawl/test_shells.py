import random

import pytest

from newsbeat.crawl import Response, forwarding, is_shell, may_be_shell
from newsbeat.markup import parse
from newsbeat.urls.addresses import address_id, points_into_page, route_of, typed, without_tracking

from support.paper import as_html, page, paragraphs, story

SCRIPT = '<script src="/app.js"></script>'
MENU = "<header>" + "<a href='/a'>A section of the paper</a>" * 40 + "</header>"
TEXT = as_html(paragraphs(1))


def onward(content, head=""):
    return forwarding(Response(200, {"Content-Type": "text/html"}, page(content, head), url="http://a.test/old"))


@pytest.mark.parametrize(
    "content",
    [
        "",
        '<div id="root"></div>',
        "<app-root>Loading...</app-root>",
        f"{MENU}<main></main><footer>{TEXT}</footer>",
        f'{MENU}<h1>Ferry fares rise</h1><time>4 March</time><div class="article-body"> <!-- x --> </div>',
        "<div><h1>{{ story.title }}</h1></div>",
        f"{MENU}<div><p>正在加载…</p></div>",
        f'<div class="cookies">{TEXT}</div><div id="app"></div>',
        f"{MENU}<noscript>This site needs JavaScript.</noscript>",
    ],
)
def test_these_are_shells_but_only_with_a_script(content):
    assert is_shell(parse(page(content + SCRIPT).encode()))
    assert not may_be_shell(parse(page(content + '<script type="application/ld+json">{}</script>').encode()))


@pytest.mark.parametrize(
    "content",
    [
        f'<h1>Ferry fares rise</h1>{TEXT}<div id="app"></div>',
        f"<form><h1>Ferry fares rise</h1>{TEXT}</form>",
        "<h1>Road closed</h1><p>The coast road is closed until noon.</p>",
        '<h1>The launch</h1><video src="/a.mp4"></video><div class="content"></div>',
        '<h1>Cartoon</h1><img src="/a.png"><noscript>Enable JavaScript to view the comments.</noscript>',
        '<div id="root"><h1>Road closed</h1><p>Until noon.</p></div>',
        "<a href='/en/'>English</a>",
    ],
)
def test_these_are_no_shells(content):
    assert not is_shell(parse(page(content + SCRIPT).encode()))


def test_a_page_with_a_text_and_an_empty_list_may_be_a_shell():
    tree = parse(page(f'<h1>Press</h1>{TEXT}<ul id="results"></ul>{SCRIPT}').encode())
    assert may_be_shell(tree) and not is_shell(tree)
    assert not may_be_shell(parse(story(after=SCRIPT).encode()))


@pytest.mark.parametrize(
    "code",
    [
        'location="/new"',
        "window.location.href = '/new';",
        'top.location.replace("http:\\/\\/a.test\\/new")',
        "<!--\n// we have moved\ndocument.location.assign('new');\n//-->",
        'setTimeout(function () { window.location = "/new"; }, 3000);',
        "setTimeout(\"location.href='/new'\", 500)",
        'window.onload = () => location.replace("/new")',
        'var url = "/new"; location.href = url;',
    ],
)
def test_a_script_that_only_redirects_is_read(code):
    assert onward(f"<script>{code}</script>Please wait") == "http://a.test/new"


@pytest.mark.parametrize(
    "code",
    [
        'if (screen.width < 600) location = "/new"',
        'location = "/new" + location.search',
        'document.cookie = "pass=1"; location = "/new"',
        'function leave() { location = "/new" }',
        'location = "javascript:alert(1)"',
        'location = "/old"',
    ],
)
def test_any_other_script_is_not_guessed_at(code):
    assert onward(f"<script>{code}</script>") is None


def test_a_page_with_a_text_or_an_app_is_no_redirect():
    refresh, padding = '<meta http-equiv="refresh" content="0;url=/new">', f"<script>{'track();' * 600}</script>"
    assert onward(padding, refresh) == "http://a.test/new"
    assert onward(padding + TEXT, refresh) is None
    assert onward(padding, f"<noscript>{refresh}</noscript>") is None
    assert onward(f'{TEXT}<script>location = "/new"</script>') is None


def test_any_mixture_of_code_and_markup_gets_an_answer():
    pieces = [
        "location",
        "=",
        '"',
        "'",
        "/x",
        "(",
        ")",
        "setTimeout(",
        "function()",
        "{",
        "}",
        " " * 200,
        "//",
        "\n",
        ";",
    ]
    pieces += ["<script>", "</script>", "<div id=app>", "<form>", "<frameset>", "{{", "\0", "<noscript>", "<h1>"]
    pick = random.Random(17)
    for _ in range(500):
        content = "<script>" + "".join(pick.choices(pieces, k=pick.randrange(30)))
        assert (onward(content) or "http://a.test/").startswith("http")
        tree = parse(content.encode())
        assert may_be_shell(tree) or not is_shell(tree)


def test_a_route_stays_in_an_address_and_an_anchor_does_not():
    assert [route_of(each) for each in ("/#/a b", "#!x", "#!/ü", "#top", "#/", "#!/", "/a")] == [
        *("#/a%20b", "#!x", "#!/%C3%BC"),
        *[""] * 4,
    ]
    assert typed("a.test/#/news") == "https://a.test/#/news" and typed("a.test/#top") == "https://a.test/"
    assert without_tracking("http://a.test/?utm_source=x#/news/1") == "http://a.test/#/news/1"
    assert address_id("http://a.test/#/news/1") != address_id("http://a.test/#/news/2")
    assert points_into_page("http://a.test/#r3") and not points_into_page("http://a.test/#/r3")
