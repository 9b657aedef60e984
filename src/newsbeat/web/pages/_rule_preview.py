"""Tries a rule in a child process. A selector can run for ever, and no thread can be stopped."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

from newsbeat._processes import OWN_GROUP
from newsbeat.errors import UsageError
from newsbeat.extraction import Rules
from newsbeat.records import Page
from newsbeat.sites import Trial

_PROGRAM = "from newsbeat.sites._rule_preview import main; main()"


class RulePreviewer:
    def __init__(self, timeout: float = 8.0) -> None:
        self.timeout = timeout  # seconds
        self._seats = threading.Semaphore(2)

    def run(self, field: str, keys: Mapping[str, object], rules: Rules, pages: Sequence[Page]) -> Trial:
        """Raises UsageError for a rule that is wrong or too slow."""
        if not self._seats.acquire(timeout=1):
            raise UsageError("The bench is busy with other rules. Try again in a few seconds.")
        try:
            answer = self._ask(pickle.dumps((2 * self.timeout, field, keys, rules, pages)))
        finally:
            self._seats.release()
        if isinstance(answer, str):
            raise UsageError(answer)
        return answer

    def _ask(self, question: bytes) -> Trial | str:
        try:
            child = subprocess.run(
                [sys.executable, "-Pc", _PROGRAM],
                input=question,
                capture_output=True,
                timeout=self.timeout,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                check=True,
                **OWN_GROUP,
            )
        except subprocess.TimeoutExpired:
            return (
                f"This rule was stopped after {self.timeout:g} seconds, and would stall the site's rounds too. "
                "Simplify it: the usual cause is a nested :has(), or a long chain of tags."
            )
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {error.returncode}"
            return f"This rule could not be tried ({cause[:200]}). Try a simpler one."
        answer: Trial | str = pickle.loads(child.stdout)
        return answer
