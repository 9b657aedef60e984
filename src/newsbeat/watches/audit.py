"""What keeps a watch that loads from finding or sending anything, and what `doctor` checks in `watches/`."""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from newsbeat.errors import UsageError
from newsbeat.records import Fault
from newsbeat.search.language.tree import Node, OnSite, leaves
from newsbeat.sites import Home, Roster, SiteTags, audit_secrets, is_stray, unknown_site
from newsbeat.watches.files import WatchRoster, watches_folder
from newsbeat.watches.watch import Watch


class NameCheck:
    """Finds the sites and tags that a watch names and that no site file has. Nothing new can come from those."""

    def __init__(self, sites: Roster) -> None:
        self._names, self._tags = sites.names, SiteTags(sites)
        self._exact, self._folded = set(self._names), {name.casefold() for name in self._names}
        self._tag_problems: dict[str, str | None] = {}

    def problems(self, watch: Watch) -> list[str]:
        problems = [str(unknown_site(name, self._names)) for name in self._unknown_sites(watch)]
        return [*problems, *filter(None, map(self._tag_problem, watch.filters.tags))]

    def is_sound(self, watch: Watch) -> bool:
        """Much quicker than `problems`, which looks for the names that were meant."""
        return not self._unknown_sites(watch) and not any(map(self._tag_problem, watch.filters.tags))

    def _unknown_sites(self, watch: Watch) -> list[str]:
        unknown = [name for name in watch.filters.sites if name not in self._exact]
        unknown += (each.name for each in named_sites(watch.query.root) if not self._is_known(each))
        return list(dict.fromkeys(unknown))

    def _tag_problem(self, tag: str) -> str | None:
        if tag not in self._tag_problems:
            try:
                self._tags.chosen([tag])
                self._tag_problems[tag] = None
            except UsageError as error:
                self._tag_problems[tag] = str(error).partition("\n")[0]
        return self._tag_problems[tag]

    def _is_known(self, term: OnSite) -> bool:
        """A domain need not be any site's name."""
        name = term.name.casefold()
        return term.prefix or "." in name or ":" in name or name == "localhost" or name in self._folded


def named_sites(node: Node) -> Iterator[OnSite]:
    return (leaf for leaf in leaves(node) if isinstance(leaf, OnSite))


def unknown_names(watches: Iterable[Watch], sites: Roster) -> list[str]:
    """A line for each, with the watch's file."""
    check = NameCheck(sites)
    return [f"{watch.file}: {problem}" for watch in watches for problem in check.problems(watch)]


def audit_watches(home: Home, roster: WatchRoster, sites: Roster, now: datetime) -> Iterator[Fault]:
    """`roster` was loaded with the environment. Nothing is sent."""
    from newsbeat.alerts.channels import why_unusable

    yield from (Fault(problem.replace("\n", "\n    ")) for problem in roster.problems)
    yield from (Fault(line, mild=True) for line in unknown_names(roster.watches.values(), sites))
    tags = SiteTags(sites)
    for watch in roster.watches.values():
        yield from (
            Fault(f"{watch.file}: {each.label}: {why}") for each in watch.channels if (why := why_unusable(each))
        )
        if watch.webhook and watch.webhook.problem:
            yield Fault(f"{watch.file}: {watch.webhook.problem}")
        if watch.when and not watch.channels:
            yield Fault(f'{watch.file}: "when" times the digest for "notify", and there is none.', mild=True)
        if (until := watch.filters.resolved(tags, now).until) and until < now.date():
            advice = f"Change or delete that line, or: newsbeat watch remove {shlex.quote(watch.name)}"
            yield Fault(f'{watch.file}: with "until", it passes over what is published today.', advice, mild=True)
    yield from _audit_folder(home)


def _audit_folder(home: Home) -> Iterator[Fault]:
    folder, names = watches_folder(home), []
    with suppress(OSError):  # the roster tells of it
        names = sorted(os.listdir(folder))  # noqa: PTH208
    for name in names:
        if is_stray(name) or name.lower().endswith(".py"):
            yield Fault(f"{folder / name} is not read.", "A watch is NAME.toml, right in this folder.", mild=True)
    for file in (*(folder / name for name in names), *sorted(home.path.glob("removed/watches/*"))):
        yield from audit_secrets(file, home)
