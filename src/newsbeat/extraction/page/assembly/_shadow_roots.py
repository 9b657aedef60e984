"""Declarative shadow roots: an element shows its template's content, with its own children in the template's slots."""

from collections import deque

from newsbeat.markup import Node, Tree

_ROOTS = "template[shadowrootmode],template[shadowroot]"
_METADATA = ("script", "meta", "link")  # counts though no slot shows it
_MOST = 5000


def flatten_shadow_roots(tree: Tree) -> bool:
    """True if there were any."""
    pending, hosts, slots = deque(tree.css(_ROOTS)), set[int](), list[Node]()
    while pending and len(hosts) < _MOST:
        template = pending.popleft()
        host = template.parent
        if host is None or host.mem_id in hosts or host.tag in ("head", "html"):  # an element has only one
            continue
        hosts.add(host.mem_id)
        content = template.template_fragments()[0]
        pending += content.css(_ROOTS)
        slots += (own := content.css("slot"))
        template.decompose(recursive=False)
        _fill(own, host)
        for child in list(content.iter(include_text=True)):
            host.insert_child(child, move=True)
    # They stay until now, since a slot may itself be given to a slot of an inner root. Inner ones go first.
    for slot in reversed(slots):
        slot.unwrap(delete_empty=True)
    return bool(hosts)


def _fill(slots: list[Node], host: Node) -> None:
    """Empties the host into the first slot of each name. A slot that is given nothing shows its own content."""
    by_name = {slot.attrs.get("name") or "": slot for slot in reversed(slots)}
    given: dict[str, list[Node]] = {}
    for child in list(host.iter(include_text=True)):
        if child.tag not in _METADATA and not child.is_comment_node:
            given.setdefault((child.is_element_node and child.attrs.get("slot")) or "", []).append(child)
            child.decompose(recursive=False)
    for name, children in given.items():
        if (slot := by_name.get(name)) is not None and not all(child.is_empty_text_node for child in children):
            for fallback in list(slot.iter(include_text=True)):
                fallback.decompose(recursive=False)
            for child in children:
                slot.insert_child(child, move=True)
