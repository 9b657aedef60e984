"""`add`: writes site files from addresses or from a list of them."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from newsbeat.cli.site_names import start_address, tell_of_userinfo, typed_userinfo
from newsbeat.cli.terminal import WRONG_USAGE, complain, counted, say
from newsbeat.errors import AddressError, UsageError
from newsbeat.sites import Home, SiteAdder
from newsbeat.sites.lists import ListedSite, Unreadable, no_address, read_list
from newsbeat.urls.addresses import redact

_LARGEST_LIST = 50_000_000
_PROBLEMS_SHOWN = 20
_LIST_ENDINGS = (".opml", ".xml", ".csv", ".tsv", ".txt", ".xlsx")


def run(arguments: Namespace) -> int:
    if not arguments.urls and arguments.source is None:
        raise UsageError("Give an address, as in: newsbeat add https://example.org/ or a list of them: --from FILE")
    if arguments.name is not None and (len(arguments.urls) > 1 or arguments.source is not None):
        raise UsageError("--name names one site. Give one address with it.")
    home = Home.locate(arguments.home)
    adder = SiteAdder(home)
    sound = [_add_typed(text, arguments.name, adder) for text in arguments.urls]
    if arguments.source is not None:
        sound.append(_add_list(arguments.source, adder, home))
    return 0 if all(sound) else WRONG_USAGE


def _add_typed(text: str, name: str | None, adder: SiteAdder) -> bool:
    try:
        _refuse_file(text)
        added = adder.add(start_address(text), name, userinfo=typed_userinfo(text))
    except AddressError as error:
        complain(str(error))
        return False
    complain(f"Added {added.name}." if added.new else f"{added.name} is there already.")
    tell_of_userinfo(added)
    say(str(added.file))
    return True


def _refuse_file(text: str) -> None:
    if text.lower().endswith(_LIST_ENDINGS) and Path(text).is_file():
        raise AddressError(f"{text} is a file. To add the sites that it lists: newsbeat add --from {text}")


def _add_list(source: str, adder: SiteAdder, home: Home) -> bool:
    label = "standard input" if source == "-" else redact(source) if "://" in source else source
    listed = _read(source, label)
    problems = [each for each in listed if isinstance(each, Unreadable)]
    new = known = 0
    for entry in (each for each in listed if isinstance(each, ListedSite)):
        try:
            added = adder.add(start_address(entry.address), title=entry.title, userinfo=typed_userinfo(entry.address))
        except AddressError:
            problems.append(no_address(entry.line, entry.address))
        else:
            tell_of_userinfo(added)
            new, known = new + added.new, known + (not added.new)
    _report_problems(label, sorted(problems, key=lambda each: each.line))
    summary = [f"Added {counted(new, 'site')} to {home.sites_folder}." if new else "Added no site."]
    if known:
        summary.append(f"{known:,} {'was' if known == 1 else 'were'} there already.")
    if problems:
        summary.append(f"Left out {counted(len(problems), 'line')}.")
    complain(" ".join(summary) + " See them: newsbeat list" * (new > 0 and not problems))
    return not problems


def _read(source: str, label: str) -> list[ListedSite | Unreadable]:
    if "://" in source:
        raise UsageError(f"--from takes a file, and makes no request. Download {label} first.")
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as stream:
            data = stream.read(_LARGEST_LIST + 1)
        if len(data) > _LARGEST_LIST:
            raise ValueError(f"it is over {_LARGEST_LIST // 10**6} MB. If it is a list of sites, split it.")
        if not (listed := read_list(data)):
            raise ValueError("it holds no addresses. Give OPML, .xlsx, CSV or one address a line.")
    except OSError as error:
        raise UsageError(f"{label} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"{label}: {error}") from None
    return listed


def _report_problems(label: str, problems: list[Unreadable]) -> None:
    for each in problems[:_PROBLEMS_SHOWN]:
        complain(f"{label}, line {each.line}: {each.problem}")
    if rest := problems[_PROBLEMS_SHOWN:]:
        complain(f"{label}: {len(rest):,} more, from line {rest[0].line} on.")
