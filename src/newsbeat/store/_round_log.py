"""A site's recent rounds, as one short text in its record.

Every round decodes and encodes that record, and most rounds are quiet. So the log is a line for each entry, newest
first, and a quiet round reads no more of it than the first line.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from newsbeat.store._records import RoundSummary
from newsbeat.urls.redaction import redacted

ROUNDS_KEPT = 12  # entries
_LONGEST_ERROR = 200


@dataclass(frozen=True, slots=True)
class LoggedRounds:
    """One round, or several in a row that stored nothing and ended alike."""

    started: datetime  # the first of them
    ended: datetime  # the last
    rounds: int
    stored: int
    error: str | None


def with_round(log: str, summary: RoundSummary) -> str:
    error = " ".join(redacted(summary.error).split())[:_LONGEST_ERROR] if summary.error else ""
    outcome, ended = f"{summary.stored} {error}", int(summary.ended.timestamp())
    if log and not summary.stored:
        newest, _, older = log.partition("\n")
        started, _, rounds, before = newest.split(" ", 3)
        if before == outcome:
            return f"{started} {ended} {int(rounds) + 1} {outcome}\n{older}"
    kept = log.splitlines(keepends=True)[: ROUNDS_KEPT - 1]
    return "".join([f"{int(summary.started.timestamp())} {ended} 1 {outcome}\n", *kept])


def logged_rounds(log: str) -> list[LoggedRounds]:
    """Newest first."""
    return [
        LoggedRounds(_moment(started), _moment(ended), int(rounds), int(stored), redacted(error) or None)
        for started, ended, rounds, stored, error in (line.split(" ", 4) for line in log.splitlines())
    ]


def _moment(seconds: str) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
