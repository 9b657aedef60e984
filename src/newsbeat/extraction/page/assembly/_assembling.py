"""Brings into a page's tree the text that is not plainly there. Every reader, and the slimmer, then sees plain HTML."""

from newsbeat.errors import MarkupError
from newsbeat.extraction.page._embedded import ENOUGH, EmbeddedStories, data_script, shows_little, title_key_of
from newsbeat.extraction.page._frame import PARAGRAPH, PageFrame
from newsbeat.extraction.page._outline import Block, Outline
from newsbeat.extraction.page._text import key_of, size_of
from newsbeat.extraction.page.assembly._elements import trees_in
from newsbeat.extraction.page.assembly._flight import ARRAYS, flight_in
from newsbeat.extraction.page.assembly._mark import Assembly, mark
from newsbeat.extraction.page.assembly._shadow_roots import flatten_shadow_roots
from newsbeat.extraction.page.assembly._streaming import place_segments
from newsbeat.markup import USUAL_MAX_SIZE, Node, Tree, parse

_MOST_TREES = 8  # the longest, among which the story is looked for
_OF_THE_HELD = 0.7  # a tree with less of a text that a component is handed is only what stands around it
_DESCRIPTION = 1000  # letters; a lone paragraph with fewer, and under no title, may describe anything on the page
_LONGEST_TREE = 2_000_000


def assembled(tree: Tree, max_size: int = USUAL_MAX_SIZE) -> Tree:
    """The tree itself if there is nothing to do; otherwise it is spent. Raises MarkupError as `parse` does."""
    is_moved = is_added = False
    if tree.tags("template"):
        is_moved, is_added = place_segments(tree), flatten_shadow_roots(tree)
    if shows_little(tree) and any(name.encode() in tree.raw_html for name in ARRAYS):
        is_added |= _add_server_components(tree)
    if not (is_moved or is_added):
        return tree
    mark(tree, Assembly.ADDED if is_added else Assembly.MOVED)
    # What was moved may now nest beyond the limits, or in a way that the slim page, when parsed, would not.
    return parse((tree.html or "").encode(errors="replace"), max_size)


def _add_server_components(tree: Tree) -> bool:
    """A story in their elements becomes part of the page. One that a client component is handed becomes plain JSON."""
    if (body := tree.body) is None:
        return False
    rows = flight_in(script.text_lexbor() for script in tree.tags("script"))
    place = tree.css_first("main") or body
    blocks = Outline(place, PageFrame(tree)).blocks
    held = EmbeddedStories(title_key_of(tree)).find(rows)
    if held and not held.title and len(held.paragraphs) == 1 and size_of(held.paragraphs[0]) < _DESCRIPTION:
        held = None
    if sum(block.size for block in blocks if block.size >= PARAGRAPH and not block.linked) < ENOUGH:
        shown = key_of(" ".join(block.text for block in Outline(body).blocks))
        least = max(ENOUGH, _OF_THE_HELD * sum(map(size_of, held.paragraphs))) if held else ENOUGH
        if (story := _story_among(rows, shown, least)) is not None and story.body is not None:
            _put_in(story.body, place, blocks, tree)
            return True
    if held:
        body.insert_child(data_script(tree, [held.as_data()]))
    return held is not None


def _put_in(story: Node, place: Node, shown: list[Block], tree: Tree) -> None:
    """The headline and the opening, if the page shows them already, give way."""
    repeated = {key_of(block.text) for block in Outline(story).blocks}
    for block in shown:
        if block.box.tag in ("h1", "p") and key_of(block.text) in repeated:
            block.box.node.decompose(recursive=False)
    place.insert_child(holder := tree.create_node("div"), move=True)
    for child in story.iter(include_text=True):
        holder.insert_child(child)


def _story_among(rows: list[object], shown: str, least: float) -> Tree | None:
    """The tree with the most prose that the page lacks. One with a headline comes first."""
    best: tuple[bool, int, Tree | None] = (False, 0, None)
    for html in sorted(trees_in(rows), key=len, reverse=True)[:_MOST_TREES]:
        if not ENOUGH // 3 <= len(html) <= _LONGEST_TREE:
            continue
        try:
            tree = parse(f"<body>{html}".encode(errors="replace"))
        except MarkupError:  # a refusal can take a second
            break
        blocks = Outline(tree.body, PageFrame(tree)).blocks if tree.body else []
        prose = [block for block in blocks if block.size >= PARAGRAPH / 2 and block.linked < 0.5]
        size = sum(block.size for block in prose[:200] if key_of(block.text) not in shown)
        is_headed = tree.css_first("h1,article") is not None
        # A layout has a few sentences about the site, among its menus.
        is_a_text = tree.css_first("nav,footer") is None and 2 * len(prose) >= len(blocks)
        if size >= least and (is_headed or is_a_text):
            best = max(best, (is_headed, size, tree), key=lambda each: each[:2])
    return best[2]
