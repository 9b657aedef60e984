"""Takes out of a page what no rule could want: code, styling, readers' comments and the page frame.

An empty element stays where each one was, so that selectors such as `:nth-child` and `a + b` find the same thing in
the slim page as in the browser.
"""

import re
from collections.abc import Sequence

from newsbeat.extraction.page._continuation import fuller_story
from newsbeat.extraction.page._embedded import EmbeddedStories, data_script, json_in, shows_little, title_key_of
from newsbeat.extraction.page._frame import CONTAINERS, CRUMBS, PageFrame, lineage
from newsbeat.extraction.page.assembly._mark import Assembly, mark
from newsbeat.extraction.page.pictures._sources import widest
from newsbeat.markup import Node, Tree, tag_ids, with_holders

SLIMMER_VERSION = 2

_CODE = frozenset({"script", "style", "template", "link", "meta"})
_EMPTIED = frozenset({"svg", "select", "datalist", "canvas", "iframe", "noembed", "noframes"})
_NOTABLE = {number: tag for tag, number in tag_ids(CONTAINERS | _CODE | _EMPTIED).items()}
_HEAD_ID = tag_ids(["head"])["head"]
_USEFUL_LINK = re.compile(r"canonical|alternate|amphtml|author|image_src|license|next|prev|shortlink")
# In serialised HTML, a `>` ahead with no `<` before it means that we are inside a tag.
_BULKY_VALUE = re.compile(
    rb'="(?=[^"]{80})(?:(?<=srcset=")|(?<=sizes=")|(?<=onclick=")|data:|'
    rb'(?=[^"]{600})(?<!content=")(?<!href=")(?<!alt=")(?<!title=")(?<!src="))[^"]*+"(?=[^<>]{0,5000}+>)'
)
_UTF8 = b'<meta charset="utf-8">'
_HEAD = re.compile(rb"<head\b[^>]*>")


def slim(tree: Tree, selectors: Sequence[str]) -> None:
    """Slims `tree` in place. What `selectors` match stays whole."""
    assert tree.root is not None
    matched = {node.mem_id: node for selector in selectors for node in tree.css(selector)}
    wanted = with_holders(matched.values())
    frame, placeholder = PageFrame(tree), tree.create_node("template")
    scripts: list[Node] = []
    unwanted: list[Node] = []
    # Nothing is taken out before all is judged, so that the outline of the whole page judges alike.
    found: list[Node] = []
    pending = [tree.root]
    while pending:
        for node in pending.pop().iter():
            if (tag := _NOTABLE.get(node.tag_id)) is None:
                if node.first_child is not None:
                    pending.append(node)
                elif node.is_comment_node:
                    node.decompose()
            elif tag in CONTAINERS:
                if node.first_child is not None:
                    is_frame = frame.is_frame(node, tag) and not _is_ruled(node, wanted, matched)
                    (found if is_frame else pending).append(node)
            elif wanted and node.mem_id in wanted:
                continue
            elif tag in _EMPTIED:
                _empty(node)
            elif not _is_metadata(node, tag):
                (scripts if tag == "script" else unwanted).append(node)
    for node in found:
        _empty_frame(node, placeholder)
    for node in unwanted:
        _leave_out(node, placeholder)
    _keep_only_story_scripts(tree, scripts, placeholder)


def serialise(tree: Tree, selectors: Sequence[str] = ()) -> bytes:
    """A slimmed tree as a UTF-8 document, less the bulky values of attributes that no selector names.

    Of a picture's sizes, the widest stays.
    """
    html, named = (tree.html or "").encode(errors="replace"), " ".join(selectors).lower().encode()

    def shortened(found: re.Match[bytes]) -> bytes:
        name = html[max(0, found.start() - 100) : found.start()].rpartition(b" ")[2]
        if b"[" in named and name in named:
            return found[0]
        kept = widest(found[0][2:-1].decode()) if name.endswith(b"srcset") else ""
        return b'=""' if kept.startswith("data:") else b'="%b"' % kept.encode()

    html = _BULKY_VALUE.sub(shortened, html)
    return html.replace(head[0], head[0] + _UTF8, 1) if (head := _HEAD.search(html)) else html


def _is_ruled(node: Node, wanted: set[int], matched: dict[int, Node]) -> bool:
    return bool(matched) and (node.mem_id in wanted or any(holder.mem_id in matched for holder in lineage(node)))


def _is_metadata(node: Node, tag: str | None) -> bool:
    attributes = node.attributes
    if tag == "script":
        return "ld+json" in (attributes.get("type") or "").lower()
    if tag == "link":
        return "itemprop" in attributes or bool(_USEFUL_LINK.search((attributes.get("rel") or "").lower()))
    # The page's old charset would be a lie.
    return (
        tag == "meta" and "charset" not in attributes and (attributes.get("http-equiv") or "").lower() != "content-type"
    )


def _leave_out(node: Node, placeholder: Node) -> None:
    if (parent := node.parent) is not None and parent.tag_id != _HEAD_ID:
        node.replace_with(placeholder)
    else:
        node.decompose(recursive=False)


def _empty(node: Node) -> None:
    while (child := node.first_child) is not None:
        child.decompose(recursive=False)


def _empty_frame(node: Node, placeholder: Node) -> None:
    """Metadata and breadcrumbs stay, wherever they are."""
    kept = [each for each in node.css("script,meta") if _is_metadata(each, each.tag)]
    if node.tag != "footer" and (crumbs := node.css_first(CRUMBS)) is not None:
        kept.append(crumbs)
        for code in crumbs.css("script,style,svg"):
            if not _is_metadata(code, code.tag):
                _leave_out(code, placeholder)
    whole = {each.mem_id for each in kept}
    holders = with_holders(kept)
    pending = [node] if node.mem_id not in whole else []
    while pending:
        for child in list(pending.pop().iter(include_text=True)):
            if child.mem_id not in holders:
                child.decompose(recursive=False)
            elif child.mem_id not in whole:
                pending.append(child)


def _keep_only_story_scripts(tree: Tree, scripts: list[Node], placeholder: Node) -> None:
    """Drops the scripts. JSON that holds a story stays if the page shows little, or less of that story."""
    reader = EmbeddedStories(title_key_of(tree)) if shows_little(tree) else None
    fuller = fuller_story(tree, scripts)
    for script in scripts:
        if stories := [data for data in json_in(script.text_lexbor()) if reader.story_in(data)] if reader else []:
            script.replace_with(data_script(tree, stories))
        else:
            _leave_out(script, placeholder)
    if fuller and tree.body:
        tree.body.insert_child(data_script(tree, [fuller.as_data()]))
        mark(tree, Assembly.ADDED)
