"""Writes the selectors that would find an element, each with a cost that says how fragile it is."""

import re

from newsbeat.extraction._rules import names_one_story
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.page._frame import lineage
from newsbeat.extraction.page._text import key_of
from newsbeat.markup import Node

Costs = dict[str, float]

BY_POSITION = 5.0  # the least that a selector costs which counts siblings

_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII).fullmatch
_QUOTABLE = re.compile(r'[^"\\\n]{1,60}').fullmatch
_GENERATED = re.compile(r"\d|[a-z][A-Z]\w*[A-Z]|^(?:css|sc|jsx)-").search
_STEM = re.compile(r"([A-Za-z]{3,}[_-]+[A-Za-z]{3,}(?:__|--|_))[\w-]{4,}").fullmatch  # "Byline_name__x7Kq2"
_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2} ?[:：]?")
_FOLDER = re.compile(r"/[a-z_-]{2,}/|[?&][a-z_]+=")
_TELLING = ("itemprop", "rel", "name", "property", "role", "data-testid", "data-component", "data-role", "data-qa")
_TELLING_TAGS = frozenset({"h1", "time", "article", "main", "address", "title", "body"})
_EMBEDDED = ("img", "picture", "video", "iframe", "ins", "button", "form", "time", "h1")
_HOLDERS = 7
_MOST_CLASSES = 4
_TELLING_KEY, _QUOTED = 7, 30  # letters of a name or a title
# As in .tag-ferries, [data-section="Ports"], [class~="#ferries"] or :lexbor-contains("Ports").
_TOPIC_IN_SELECTOR = re.compile(
    r'\b(?:tag|category|cat|topic|section)-([\w-]+)|(?:(?:tag|category|topic|section)s?="|"#|\(")([^"]+)'
)


def selectors_for(node: Node) -> Costs:
    """By what it is, then by what is around it, then by where it stands."""
    names, holders = steps_to(node), lineage(node)[1:]
    costs, last = names | _after_sibling(node), names | _positions(node)
    between = dict.fromkeys(("tag", "from the start", "from the end"), ("", 0.0))
    for depth, holder in enumerate(holders):
        if holder.tag in ("html", "head") or not _NAME(holder.tag or ""):
            break
        if depth < _HOLDERS or holder.tag == "body":
            for anchor, cost in (steps_to(holder) | _after_sibling(holder)).items():
                _offer(costs, {f"{anchor} {step}": cost + more for step, more in names.items()})
                for path, far in between.values():
                    _offer(costs, {f"{anchor} > {path}{step}": cost + far + more + 0.1 for step, more in last.items()})
        steps = [(holder.tag or "", 0.5), *list(_positions(holder).items())[:2]]
        between = {
            kind: (f"{step} > {path}", far + cost / 2)
            for (kind, (path, far)), (step, cost) in zip(between.items(), steps, strict=True)
        }
    return costs


def steps_to(node: Node) -> Costs:
    """The selectors that look at the element alone."""
    tag, attributes = node.tag if _NAME(node.tag or "") else "*", node.attributes
    costs = {f"{tag}": 1.5 if tag in _TELLING_TAGS else 3.0}
    own_id = attributes.get("data-id")  # a page builder numbers the parts of each story, and repeats that as a class
    classes = [name for name in (attributes.get("class") or "").split() if not (own_id and name.endswith(f"-{own_id}"))]
    classes.sort(key=lambda name: (bool(_GENERATED(name)), -len(name)))
    for name in classes[:_MOST_CLASSES]:
        if _QUOTABLE(name):
            costs[f"{tag}.{name}" if _NAME(name) else f'{tag}[class~="{name}"]'] = 2.0 if _GENERATED(name) else 1.2
        if (stem := _STEM(name)) and _GENERATED(name.removeprefix(stem[1])):  # the rest changes with each release
            costs[f'{tag}[class*="{stem[1]}"]'] = 1.4
    if 1 < len(classes) <= 3 * _MOST_CLASSES and all(map(_NAME, classes)):
        costs[".".join([f"{tag}", *classes])] = 2.6
    if classes and not own_id and _QUOTABLE(attributes["class"] or ""):
        costs[f'{tag}[class="{attributes["class"]}"]'] = 3.1  # and no other
    for name, value in attributes.items():
        if name == "id" and _NAME(value or ""):
            costs[f"#{value}"] = 2.2 if _GENERATED(value or "") else 1.1
        elif (name in _TELLING or name.startswith("data-")) and _NAME(name):
            if value and _QUOTABLE(value):
                costs[f'{tag}[{name}="{value}"]'] = 1.0 if name in _TELLING else 2.1
            if name not in _TELLING:
                costs[f"{tag}[{name}]"] = 2.4
        elif name == "href" and (folder := _FOLDER.search((value or "").rpartition("//")[2])):
            costs[f'{tag}[href*="{folder[0].lstrip("?&")}"]'] = 1.8
    if label := _label_of(node):
        costs[f'{tag}:lexbor-contains("{label}")'] = 3.4
    return {step: cost for step, cost in costs.items() if not names_one_story(step)}


def by_content(node: Node) -> Costs:
    """For an element without a name: what it holds, such as a picture or a label."""
    tag, costs = node.tag if _NAME(node.tag or "") else "*", {}
    children = [(f"> {child.tag}", child) for child in node.iter() if _NAME(child.tag or "")]
    below = [
        (f"{path} > {each.tag}", each) for path, child in children for each in child.iter() if _NAME(each.tag or "")
    ]
    for path, part in children + below:
        if part.tag in _EMBEDDED:
            costs[f"{tag}:has({path})"] = 2.8 + len(path) / 100
        elif part.parent == node and (named := [step for step in steps_to(part) if "." in step and "(" not in step]):
            costs[f"{tag}:has(> {named[0]})"] = 4.5
        if label := _label_of(part):
            costs[f'{tag}:has({path}:lexbor-contains("{label}"))'] = 3.5 + len(path) / 100
    return costs


def _label_of(node: Node) -> str | None:
    """The words that open an element, if they stand before something else. Those of a link are a name or a topic."""
    if node.tag == "a":
        return None
    first = node.first_child
    text = ((first and first.text_content) or "").strip()
    label = _LABEL.match(text)
    return label[0] if label and (label[0][-1] in ":：" or label[0] == text) and _QUOTABLE(label[0]) else None


def _after_sibling(node: Node) -> Costs:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    if before is None or not _NAME(node.tag or "") or before.tag in ("script", "style", "link", "meta", "template"):
        return {}
    steps = sorted(steps_to(before).items(), key=lambda each: each[1])
    labelled = {f"{step} + {node.tag}": cost for step, cost in steps if "contains" in step}
    return {f"{step} + {node.tag}": BY_POSITION - 1.5 + cost for step, cost in steps[:2]} | labelled


def _positions(node: Node) -> Costs:
    """The first two are its place from the start and from the end."""
    siblings = [each for each in node.parent.iter() if each.is_element_node] if node.parent else [node]
    at, tag = [each.mem_id for each in siblings].index(node.mem_id), node.tag if _NAME(node.tag or "") else "*"
    alike = [each.mem_id for each in siblings if each.tag == node.tag]
    return {
        f"{tag}:nth-child({at + 1})": BY_POSITION,
        f"{tag}:nth-last-child({len(siblings) - at})": BY_POSITION + 0.2,
        f"{tag}:nth-of-type({alike.index(node.mem_id) + 1})": BY_POSITION + 0.1,
        f"{tag}:nth-child(n+{at + 1})": BY_POSITION + 0.3,  # it and the rest of a list
        f"{tag}:nth-child(n+{at + 1}):not(:last-child)": BY_POSITION + 0.6,
    }


def _offer(costs: Costs, more: Costs) -> None:
    for selector, cost in more.items():
        costs[selector] = min(cost, costs.get(selector, cost))


def quotes_story(selector: str, reference: ReferencePage) -> bool:
    """Whether it spells out the story's title, one of its authors or one of its topics."""
    spelt, topics = key_of(selector), {key_of(name or text) for name, text in _TOPIC_IN_SELECTOR.findall(selector)}
    for story in (reference.known, reference.today):
        texts = [text for text in (story.title or "", *story.authors) if " " in text]
        if any(len(key := key_of(text)[:_QUOTED]) >= _TELLING_KEY and key in spelt for text in texts):
            return True
        if not topics.isdisjoint(map(key_of, story.topics)):
            return True
    return False
