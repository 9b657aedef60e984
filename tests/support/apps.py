"""Pages that a script draws, and a look at the processes that draw them."""

import json
from pathlib import Path

from support.web import Answer

TEXT = "The ferry will sail twice a day from May, the harbour board said. " * 20
STORY = f"<article><h1>Ferry</h1><p>{TEXT}</p></article>"


def app(script, body=""):
    """A shell. In its script, `show()` draws the story, and `show(markup)` anything else."""
    show = f"const show = (markup = {json.dumps(STORY)}) => document.getElementById('root').innerHTML = markup;"
    return f"<!doctype html><title>App</title><div id=root>{body}</div><script>{show}</script><script>{script}</script>"


def javascript(code, **headers):
    return Answer(code, headers={"Content-Type": "text/javascript"} | headers)


def plain(text, status=200, **headers):
    return Answer(text, status, {"Content-Type": "text/plain"} | headers)


def shown(page):
    """The text that was drawn."""
    return page.tree.css_first("#root").text()


def living():
    """Each process's parent, by its id."""
    found = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent, *_ = file.read_text().rpartition(")")[2].split()
        except (OSError, ValueError):
            continue
        if state != "Z":
            found[int(file.parent.name)] = int(parent)
    return found


def descendants(pid):
    parents, found = living(), [pid]
    for each in found:
        found += [child for child, parent in parents.items() if parent == each]
    return found[1:]
