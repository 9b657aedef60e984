"""Tells pages that have nothing of their own to show: shells that scripts must fill, and stubs that only redirect."""

import re

from newsbeat.crawl._response import Response
from newsbeat.markup import Node, Tree, parse_again
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.unspaced import count_dense
from newsbeat.urls.addresses import resolve

_BLANK, _LITTLE, _MUCH = 40, 400, 5000  # characters of text outside the page frame
_MOST_NODES, _MOST_NOTICES = 5000, 20
_NEAR = 4  # levels above the headline
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "select", "dialog", "-comment"})
_FRAME = frozenset({"nav", "footer", "aside", "form"})
_SCRIPTS = "script:not([type]),script[type=''],script[type*=script i],script[type=module i]"
_APP_ROOTS = (
    "[id]:is(#root,#app,#__next,#__nuxt,#___gatsby,#q-app,#svelte,#react-root,#app-root),app-root,"
    "[data-reactroot],[ng-app],[ng-view],[ui-view],[v-cloak],router-view,router-outlet"
)
_BLANK_HOLDERS = ":blank:is(main,article,section,div,ul,ol,tbody)"
_MEDIA = "video,audio,iframe[src],embed,object,figure img,article img"
_BUSY = "[aria-busy=true],[class*=skeleton i],[class*=spinner i],[class*=loading i],[id*=loading i],[class*=loader i]"
_PLACE_FOR_TEXT = compile_lazily(
    r"(?:^|[\s_-])(?:content|body|text|story|stories|articles?|posts?|news|list|results|items|releases|feed|detail|main)(?:$|\s)|"
    r"[a-z](?:Content|Body|Text|List)\b"
)
_PLACE_FOR_STORY = compile_lazily(
    r"(?:^|\s)(?:article|story|post|entry|news)[-_]{0,2}(?:body|content|text)(?:$|\s)", re.I
)
_TEMPLATE_FIELD = compile_lazily(r"\{\{[^{}]{1,80}\}\}")
_LOADING = compile_lazily(
    r"\W*(?:loading|lädt|wird geladen|chargement|cargando|carregando|caricamento|laden|загрузка|"
    r"(?:正在)?加载|載入|読み込み|로딩)[^.…]{0,20}(?:\.\.\.|…|$)",
    re.I,
)

_STUB, _STUB_WITH_CODE = 3000, 30_000  # bytes
_STUB_TEXT, _STUB_TAGS = 200, 150
_MAY_REDIRECT = re.compile(rb"location|refresh", re.I).search
# A script that does this and nothing else. Under a condition, or with a cookie, it may be a test that we would fail.
_REDIRECT = compile_lazily(
    r"""\s*+(?:<!--\s*+)?(?://[^\n]*+\s*+)*+
    (?:(?:var|let|const)\s++(?P<name>\w++)\s*+=\s*+(?P<q>["'])(?P<named>[^"'\n]++)(?P=q)[\s;]*+)?
    (?:(?:window\.)?(?:onload\s*+=|setTimeout\s*+\()\s*+(?:function\s*+\(\)|\(\)\s*+=>|["'])\s*+\{?\s*+){0,2}
    (?:(?:window|document|top|self|parent)\.){0,2}location(?:(?:\.href)?\s*+=|\.(?:replace|assign)\s*+\()\s*+
    (?:(?P<r>["'])(?P<literal>[^"'\n]++)(?P=r)|(?P=name))
    [\s;,)}\d"']*+(?://)?\s*+(?:-->\s*+)?""",
    re.X,
)


def is_shell(tree: Tree) -> bool:
    """Whether the page has scripts, and a place for its content that they have yet to fill."""
    if (body := tree.body) is None:
        return False
    size, texts = _text_in(body, _LITTLE)
    if size >= _LITTLE:  # which may be a notice about cookies, beside an empty app
        return body.css_first("h1,article") is None and _has_empty_app(tree) and _has_script(tree)
    if not _has_script(tree):
        return False
    if any(map(_is_unfilled, texts)):
        return True
    if tree.css_first("h1,h2") is not None and body.css_first(_MEDIA) is not None:  # a picture or a film is its content
        return False
    if _has_empty_app(tree) or _has_empty_place(body):
        return True
    if tree.css_first("h1") is not None:
        return size < _BLANK * 3 and body.css_first(_BUSY) is not None
    is_blank = size < _BLANK and body.css_first("a[href],img,iframe") is None
    return is_blank or _asks_for_scripts(body) or body.css_first(_BUSY) is not None


def may_be_shell(tree: Tree) -> bool:
    """As `is_shell`, whatever else the page shows. For one that is known to lack what it was fetched for."""
    if (body := tree.body) is None or not _has_script(tree):
        return False
    if _has_empty_app(tree) or _asks_for_scripts(body) or _has_empty_place(body):
        return True
    return is_shell(tree) or any(map(_is_unfilled, _text_in(body, _MUCH)[1]))


def awaits_text(tree: Tree) -> bool:
    """Whether scripts have yet to fill the story's own place for its text. What stands above that is a teaser."""
    if (holder := _around_headline(tree)) is None:
        return False
    for node in holder.css(":blank:is(div,section,p)")[:_MOST_NOTICES]:
        said = node.attributes
        names = f"{said.get('id') or ''} {said.get('class') or ''} {said.get('itemprop') or ''}"
        if _PLACE_FOR_STORY.search(names) or "skeleton" in names.lower() or said.get("aria-busy") == "true":
            return holder.css_first("video,audio,iframe,embed,object") is None and _has_script(tree)
    return False


def _around_headline(tree: Tree) -> Node | None:
    node = tree.css_first("h1")
    for _ in range(_NEAR):
        if node is None or node.tag in ("article", "main", "body"):
            break
        node = node.parent
    return node


def _asks_for_scripts(body: Node) -> bool:
    notices = (node.text().lower() for node in body.css("noscript")[:_MOST_NOTICES])
    return any("javascript" in text and "comment" not in text for text in notices)


def _has_script(tree: Tree) -> bool:
    return tree.css_first(_SCRIPTS) is not None


def _has_empty_app(tree: Tree) -> bool:
    root = tree.css_first(_APP_ROOTS)
    return root is not None and _text_in(root, _BLANK)[0] < _BLANK and root.css_first("h1,h2") is None


def _is_unfilled(text: str) -> bool:
    return bool(_TEMPLATE_FIELD.search(text) or _LOADING.match(text))


def _has_empty_place(body: Node) -> bool:
    return any(map(_is_a_place_for_text, body.css(_BLANK_HOLDERS)))


def _is_a_place_for_text(node: Node) -> bool:
    return node.tag in ("main", "article") or any(
        _PLACE_FOR_TEXT.search(node.attrs.get(key) or "") for key in ("id", "class")
    )


def _text_in(root: Node, enough: int) -> tuple[int, list[str]]:
    """The size and the pieces of what it shows outside menus and the like, as far as is `enough`."""
    size, texts, pending = 0, list[str](), [(root, False)]
    for _ in range(_MOST_NODES):
        if not pending or size >= enough:
            return size, texts
        holder, in_story = pending.pop()
        for node in holder.iter(include_text=True):
            if (tag := node.tag) == "-text":
                if text := (node.text_content or "").strip():
                    texts.append(text[:_LITTLE])
                    size += len(text) if text.isascii() else len(text) + count_dense(text[:enough])
            elif tag not in _UNSEEN and (tag not in _FRAME or _holds_the_page(node)) and (in_story or tag != "header"):
                pending.append((node, in_story or tag in ("article", "main")))
    return enough, texts


def _holds_the_page(node: Node) -> bool:
    """Some sites wrap all in a form, or never close their menu."""
    return node.css_first("h1,main,article,p + p,table" if node.tag == "form" else "h1,main") is not None


def forwarding(response: Response) -> str | None:
    """Where a page leads that is no more than a redirect, by `<meta refresh>` or by a script that can be read."""
    if len(response.body) > _STUB_WITH_CODE or not response.is_html:
        return None
    is_small = len(response.body) <= _STUB
    if response.utf8.count(b"<") > _STUB_TAGS or not _MAY_REDIRECT(response.utf8):
        return None
    here = response.url.partition("#")[0]
    onward = next((each.url for each in response.links if each.tag == "meta" and each.url != here), None)
    if onward and is_small:
        return onward
    tree = parse_again(response.utf8)  # it has too few tags to be costly
    if tree.body is None or _text_in(tree.body, _STUB_TEXT)[0] >= _STUB_TEXT:
        return None
    if onward:  # within <noscript>, it is for readers who cannot run the app
        return onward if tree.css_first("noscript meta[http-equiv]") is None else None
    scripts = [node.text() for node in tree.css(_SCRIPTS)] + [tree.body.attrs.get("onload") or ""]
    found = next(filter(None, map(_REDIRECT.fullmatch, scripts)), None)
    if found is None or any("cookie" in script for script in scripts):
        return None
    onward = resolve(response.base_url, (found["literal"] or found["named"]).replace("\\/", "/"))
    return onward if onward != here else None
