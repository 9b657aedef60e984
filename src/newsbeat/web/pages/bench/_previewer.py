"""Tries a rule in a child process. A selector can run for ever, and no thread can be stopped."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import closing

from newsbeat._processes import Child, ChildError
from newsbeat.errors import UsageError
from newsbeat.extraction import Rules
from newsbeat.records import Page
from newsbeat.sites import PreviewResult, preview_rule


class RulePreviewer:
    def __init__(self, timeout: float = 8.0) -> None:
        self.timeout = timeout  # seconds
        self._seats = threading.Semaphore(2)

    def run(self, field: str, keys: Mapping[str, object], rules: Rules, pages: Sequence[Page]) -> PreviewResult:
        """Raises UsageError for a rule that is wrong or too slow."""
        if not self._seats.acquire(timeout=1):
            raise UsageError("The bench is busy with other rules. Try again in a few seconds.")
        try:
            with closing(Child()) as child:
                answer = child.call(preview_rule, field, keys, rules, pages, timeout=self.timeout)
        except TimeoutError:
            answer = (
                f"This rule was stopped after {self.timeout:g} seconds, and would stall the site's rounds too. "
                "Simplify it: the usual cause is a nested :has(), or a long chain of tags."
            )
        except (OSError, ChildError, MemoryError) as error:
            answer = f"This rule could not be tried ({str(error)[:200] or 'out of memory'}). Try a simpler one."
        finally:
            self._seats.release()
        if isinstance(answer, str):
            raise UsageError(answer)
        return answer
