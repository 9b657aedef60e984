"""The parent's end of one process that runs scripts."""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsbeat._processes import OWN_GROUP, kill_group
from newsbeat.errors import ScriptError
from newsbeat.sites._script import Script

_HOST = Path(__file__).with_name("_script_host.py")
_START_TIME = 30.0  # seconds
_SLOW = 0.25  # seconds, after which a call is taken to hold its child
_STEP = 0.025  # seconds
_MARGIN = 1.0  # seconds that a child gets to report its own timeout
_LONGEST_ANSWER = 64_000_000  # bytes


class ScriptTimeoutError(ScriptError):
    """A call outlasted the site's `script_timeout`."""


def failure(script: Script, line: int | str | None, what: str) -> str:
    return f"{script.path}: line {line}: {what}" if line else f"{script.path}: {what}"


class Child:
    """The process is started by the first call, and again by the call after one that ended it."""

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
            raise ScriptError(failure(script, answer["line"], " ".join(answer["error"].split())[:300]))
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
        deadline, last_words = asyncio.timeout(None), b""
        timing = asyncio.create_task(self._time_call(request["limit"] + _MARGIN, deadline))
        try:
            async with deadline:
                process.stdin.write(json.dumps(request).encode() + b"\n")
                if (last_words := await process.stdout.readline()).startswith(b"{"):
                    return json.loads(last_words)
                last_words += await process.stdout.read()
                await process.wait()
        except TimeoutError:
            last_words = b"Timeout" + last_words
        except ValueError:
            raise ScriptError(failure(script, None, f"{request['hook']}() gave more than can be stored")) from None
        finally:
            timing.cancel()
        raise _end_of(script, request, last_words, process.returncode)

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
            raise ScriptError(failure(script, None, f"no process could be started for it: {why}")) from None
        return process


def _end_of(script: Script, request: dict[str, Any], last_words: bytes, status: int | None) -> ScriptError:
    """`last_words` is what faulthandler wrote: its reason, then the stack with the innermost call first."""
    place = re.search(re.escape(str(script.path).encode("ascii", "backslashreplace")) + rb'", line (\d+)', last_words)
    line = place[1].decode() if place else None
    if last_words.startswith(b"Timeout"):
        what = f'it was still running after its "script_timeout" of {request["limit"]:g} s'
        return ScriptTimeoutError(failure(script, line, what))
    how = signal.strsignal(-status) if status and status < 0 else f"exit status {status}"
    return ScriptError(failure(script, line, f"its process ended in {request['hook']}() ({how})"))
