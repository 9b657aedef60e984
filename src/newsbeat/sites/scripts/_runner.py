"""Runs the sites' scripts in a small pool of child processes."""

import asyncio
import json
import os
import re
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsbeat._processes import OWN_GROUP, kill_group
from newsbeat.errors import ScriptError
from newsbeat.records import Article, Page
from newsbeat.sites.scripts._script import Script, changed_by_script

_HOST = Path(__file__).with_name("_host.py")
_START_TIME = 30.0  # seconds
_SLOW = 0.25  # seconds, after which a call is taken to hold its child
_STEP = 0.025  # seconds
_MARGIN = 1.0  # seconds that a child gets to report its own timeout
_LONGEST_ANSWER = 64_000_000  # bytes

_USUAL = 4  # children, not counting those that a slow call holds
_MOST = 32
_LOOK_AGAIN = 0.1  # seconds; a site that waits for a child moves to another once a slow call holds it
_SPARE = 60.0  # seconds without work, after which a child beyond the usual number is ended


class ScriptTimeoutError(ScriptError):
    """A call outlasted the site's `script_timeout`."""


def _failure(script: Script, line: int | str | None, what: str) -> str:
    return f"{script.path}: line {line}: {what}" if line else f"{script.path}: {what}"


class _Child:
    """The parent's end of one process, which is started by the first call, and again after a call that ended it."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.held = False  # by a slow call
        self.last_used = asyncio.get_running_loop().time()
        self._process: asyncio.subprocess.Process | None = None

    async def call(self, script: Script, hook: str, given: object, limit: float) -> Any:
        request = {"path": str(script.path), "source": script.source, "hook": hook, "given": given, "limit": limit}
        try:
            answer = await self._exchange(script, request)
        except BaseException:
            await self.stop()  # or its late answer would be taken for that of the next call
            raise
        finally:
            self.held, self.last_used = False, asyncio.get_running_loop().time()
        if "error" in answer:
            raise ScriptError(_failure(script, answer["line"], " ".join(answer["error"].split())[:300]))
        return answer["result"]

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            kill_group(process)
            assert process.stdin
            process.stdin.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(_MARGIN):
                    await process.communicate()

    async def _exchange(self, script: Script, request: dict[str, Any]) -> Any:
        process = await self._running(script)
        assert process.stdin and process.stdout
        deadline, output = asyncio.timeout(None), b""
        timing = asyncio.create_task(self._time_call(request["limit"] + _MARGIN, deadline))
        try:
            async with deadline:
                process.stdin.write(json.dumps(request).encode() + b"\n")
                if (output := await process.stdout.readline()).startswith(b"{"):
                    return json.loads(output)
                output += await process.stdout.read()
                await process.wait()
        except TimeoutError:
            output = b"Timeout" + output
        except ValueError:
            raise ScriptError(_failure(script, None, f"{request['hook']}() gave more than can be stored")) from None
        finally:
            timing.cancel()
        raise _end_of(script, request, output, process.returncode)

    async def _time_call(self, limit: float, deadline: asyncio.Timeout) -> None:
        """Counts short sleeps and reads no clock, so that a loop that is busy elsewhere is not blamed on the script."""
        for step in range(1, int(limit / _STEP) + 1):
            await asyncio.sleep(_STEP)
            self.held = step * _STEP >= _SLOW
        deadline.reschedule(0)

    async def _running(self, script: Script) -> asyncio.subprocess.Process:
        if self._process and self._process.returncode is None:
            return self._process
        await self.stop()
        try:
            async with asyncio.timeout(_START_TIME):
                self._process = process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-Pu", _HOST),
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    limit=_LONGEST_ANSWER,
                    **OWN_GROUP,
                )
                assert process.stdout
                await process.stdout.readuntil(b"{}\n")
        except (OSError, EOFError) as error:
            why = getattr(error, "strerror", None) or "it did not answer"
            raise ScriptError(_failure(script, None, f"no process could be started for it: {why}")) from None
        return process


def _end_of(script: Script, request: dict[str, Any], output: bytes, status: int | None) -> ScriptError:
    """`output` is what faulthandler wrote: its reason, then the stack with the innermost call first."""
    place = re.search(re.escape(str(script.path).encode("ascii", "backslashreplace")) + rb'", line (\d+)', output)
    line = place[1].decode() if place else None
    if output.startswith(b"Timeout"):
        what = f'it was still running after its "script_timeout" of {request["limit"]:g} s'
        return ScriptTimeoutError(_failure(script, line, what))
    how = signal.strsignal(-status) if status and status < 0 else f"exit status {status}"
    return ScriptError(_failure(script, line, f"its process ended in {request['hook']}() ({how})"))


class ScriptRunner:
    """A script makes one call at a time, and keeps to one child, where its module lives on.

    Calls raise ScriptError, which names the file and the line. `limit` is in seconds.
    """

    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._assigned: dict[Path, _Child] = {}
        self._locks: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._lacking: dict[tuple[Path, str], str] = {}  # by script and hook: the source that does not define it

    async def should_visit(self, script: Script, links: Sequence[tuple[str, str]], limit: float) -> list[bool]:
        verdicts: list[bool] | None = await self._call(script, "should_visit", list(links), limit)
        return [True] * len(links) if verdicts is None else verdicts

    async def extract(self, script: Script, page: Page, article: Article, limit: float) -> Article:
        """The article that is given stays as it is."""
        shown = {"url": page.url, "html": page.html.decode(errors="replace"), "fetched": page.fetched.isoformat()}
        record = await self._call(script, "extract", {"page": shown, "article": article.to_dict()}, limit)
        try:
            return article if record is None else changed_by_script(article, record)
        except ValueError as error:
            raise ScriptError(_failure(script, script.line_that_sets(error.args[0]), error.args[1])) from None

    async def close(self) -> None:
        children, self._children, self._assigned = self._children, [], {}
        await asyncio.gather(*(child.stop() for child in children))

    async def _call(self, script: Script, hook: str, given: object, limit: float) -> Any:
        if self._lacking.get((script.path, hook)) == script.source:
            return None
        async with self._locks[script.path]:
            await self._end_spare_children()
            child = await self._acquire(script.path)
            try:
                result = await child.call(script, hook, given, limit)
            finally:
                child.lock.release()
        if result is None:
            self._lacking[script.path, hook] = script.source
        return result

    async def _acquire(self, path: Path) -> _Child:
        while True:
            child = self._assigned.get(path)
            if child is None or child.held:
                child = self._assigned[path] = self._least_crowded()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_AGAIN):
                    await child.lock.acquire()
                if child in self._children:
                    return child
                child.lock.release()

    def _least_crowded(self) -> _Child:
        free = [child for child in self._children if not child.held]
        if len(free) < _USUAL and len(self._children) < _MOST:
            self._children.append(_Child())
            return self._children[-1]
        crowd = Counter(self._assigned.values())
        return min(free or self._children, key=crowd.__getitem__)

    async def _end_spare_children(self) -> None:
        while len(self._children) > _USUAL:
            child = min(self._children, key=lambda each: (each.lock.locked(), each.last_used))
            if child.lock.locked() or asyncio.get_running_loop().time() - child.last_used < _SPARE:
                return
            self._children.remove(child)
            self._assigned = {path: each for path, each in self._assigned.items() if each is not child}
            await child.stop()
