"""The child process in which scripts run. It reads a request a line, as JSON, and answers each with a line.

It is started by its path, and imports little of this package, so that it is small and starts quickly.
"""

import faulthandler
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine, Set
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from queue import SimpleQueue
from types import GeneratorType, ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from newsbeat._processes import exit_with_group, lead_group
from newsbeat.records import Article

if TYPE_CHECKING:
    from newsbeat.markup import Node, Tree


@dataclass(frozen=True)
class Link:
    url: str
    text: str


@dataclass(frozen=True)
class Page:
    url: str
    html: str
    fetched: datetime

    @cached_property
    def tree(self) -> "Tree":
        from newsbeat.markup import parse_again

        return parse_again(self.html.encode())

    def css(self, selector: str) -> "list[Node]":
        return self.tree.css(selector)

    def css_first(self, selector: str) -> "Node | None":
        return self.tree.css_first(selector)


def _should_visit(hook: Callable[..., object], links: list[list[str]]) -> list[bool]:
    return [_awaited(hook(Link(*link))) is not False for link in links]


def _extract(hook: Callable[..., object], given: dict[str, Any]) -> dict[str, Any]:
    page, record = given["page"], given["article"]
    times = {name: record[name] and datetime.fromisoformat(record[name]) for name in ("first_seen", "fetched")}
    article = Article(**record | times)
    _awaited(hook(Page(page["url"], page["html"], datetime.fromisoformat(page["fetched"])), article))
    return article.to_dict()


def _awaited(result: object) -> object:
    if not isinstance(result, Coroutine):
        return result
    import asyncio

    return asyncio.run(result)


_HOOKS: dict[str, Callable[[Any, Any], object]] = {"should_visit": _should_visit, "extract": _extract}


def _module(path: str, source: str, loaded: dict[str, tuple[str, ModuleType]]) -> ModuleType:
    if path not in loaded or loaded[path][0] != source:
        # Dataclasses and pickle look a module up by its name.
        module = ModuleType(f"site_script_{abs(hash(path))}")
        module.__file__, sys.modules[module.__name__] = path, module
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        loaded[path] = source, module
    return loaded[path][1]


def _answer(request: dict[str, Any], loaded: dict[str, tuple[str, ModuleType]]) -> str:
    path, name = request["path"], request["hook"]
    hook = None
    try:
        module = _module(path, request["source"], loaded)
        if (hook := getattr(module, name, None)) is None:
            return json.dumps({"result": None})
        return json.dumps({"result": _HOOKS[name](hook, request["given"])}, default=_as_json)
    except BaseException as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        line = lines[-1] if lines else getattr(getattr(hook, "__code__", None), "co_firstlineno", None)
        return json.dumps({"error": f"{type(error).__name__}: {error}".removesuffix(": "), "line": line})


def _as_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Set):
        return sorted(value, key=str)
    return list(value) if isinstance(value, GeneratorType | map | filter) else {"python_type": type(value).__name__}


def _say(answer: str, answers: TextIO) -> None:
    try:
        print(answer, file=answers, flush=True)
    except OSError:  # the parent has gone, and `_listen` has yet to see it
        exit_with_group()


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends. Whatever a script has started then goes too."""
    for line in pipe:
        requests.put(line)
    exit_with_group()


def main() -> None:
    lead_group()
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", newline="\n")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # A service manager signals every process at once. The parent decides when this one has done its work.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    faulthandler.enable(answers)
    loaded: dict[str, tuple[str, ModuleType]] = {}
    _say("{}", answers)
    while True:
        request = json.loads(requests.get())
        # This timer needs no interpreter lock, so it ends even a runaway regular expression, and tells the line.
        faulthandler.dump_traceback_later(request["limit"], exit=True, file=answers)
        answer = _answer(request, loaded)
        faulthandler.cancel_dump_traceback_later()
        _say(answer, answers)


if __name__ == "__main__":
    main()
