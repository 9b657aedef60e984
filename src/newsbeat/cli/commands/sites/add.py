"""`add`: writes site files from addresses or from a list of them, and gives sites tags."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from newsbeat.cli.site_names import tell_of_userinfo
from newsbeat.cli.terminal import WRONG_USAGE, complain, counted, say
from newsbeat.errors import AddressError, SettingsError, UsageError
from newsbeat.sites import Added, Home, Masks, SiteAdder, tag_key, tag_list, unknown_site
from newsbeat.sites.lists import ListedSite, Unreadable, read_list, start_address, starts_of, typed_userinfo
from newsbeat.urls.addresses import redact

_LARGEST_LIST = 50_000_000
_PROBLEMS_SHOWN = 20
_LIST_ENDINGS = (".opml", ".xml", ".csv", ".tsv", ".txt", ".xlsx")


def run(arguments: Namespace) -> int:
    if not arguments.urls and not arguments.lists:
        raise UsageError("Give an address, as in: newsbeat add https://example.org/ or a list of them: --from FILE")
    if arguments.name is not None and (len(arguments.urls) > 1 or arguments.lists):
        raise UsageError("--name names one site. Give one address with it.")
    if not all(map(tag_key, arguments.tag)):
        raise UsageError("--tag needs a name, such as: --tag coast")
    try:
        tags = tag_list(arguments.tag)
    except ValueError as error:
        raise UsageError(f"--tag: {error}") from None
    home = Home.locate(arguments.home)
    adder = SiteAdder(home)
    sound = [_add_typed(text, arguments.name, tags, adder, home) for text in arguments.urls]
    sound += [_add_list(source, tags, adder, home) for source in dict.fromkeys(arguments.lists)]
    return 0 if all(sound) else WRONG_USAGE


def _add_typed(text: str, name: str | None, tags: tuple[str, ...], adder: SiteAdder, home: Home) -> bool:
    try:
        added = _named_site(text, home) if tags and name is None else None
        if added is None:
            _refuse_file(text)
            added = adder.add(start_address(text), name, userinfo=typed_userinfo(text), tags=tags)
    except AddressError as error:
        is_name = tags and text.replace("-", "").isalnum()
        complain(str(unknown_site(text, list(home.site_files())) if is_name else error))
        return False
    if (gained := _gained_tags(added, tags, home)) is None:
        return False
    there = f"Tagged {added.name}: {', '.join(gained)}." if gained else f"{added.name} is there already."
    complain(f"Added {added.name}." if added.new else there)
    tell_of_userinfo(added)
    say(str(added.file))
    return True


def _named_site(text: str, home: Home) -> Added | None:
    file = home.site_files().get(Masks(home).name_of(text))
    return Added(text, file, new=False) if file else None


def _gained_tags(added: Added, tags: tuple[str, ...], home: Home) -> tuple[str, ...] | None:
    """Gives them to a site that was there already. None if its file cannot take them."""
    if added.new or not tags:
        return ()
    from newsbeat.sites import add_tags  # tomlkit is slow to import

    try:
        return add_tags(added.file, tags, home.default_tags)
    except SettingsError as error:
        complain(f"{error}\nSo {added.name} was not tagged.")
        return None


def _refuse_file(text: str) -> None:
    if text.lower().endswith(_LIST_ENDINGS) and Path(text).is_file():
        raise AddressError(f"{text} is a file. To add the sites that it lists: newsbeat add --from {text}")


def _add_list(source: str, given: tuple[str, ...], adder: SiteAdder, home: Home) -> bool:
    label = "standard input" if source == "-" else redact(source) if "://" in source else source
    starts = starts_of(_read(source, label), given)
    new, known, gains, problems = 0, 0, list[tuple[str, ...] | None](), starts.left_out
    tagged = set[str]()
    for each in starts.found:
        added = adder.add(each.url, title=each.title, userinfo=each.userinfo, tags=each.tags)
        tell_of_userinfo(added)
        gains.append(() if added.name in tagged else _gained_tags(added, each.tags, home))
        tagged.add(added.name)
        new, known = new + added.new, known + (not added.new)
    _report_problems(label, sorted(problems + starts.bad_tags, key=lambda each: each.line))
    summary = [f"Added {counted(new, 'site')} to {home.sites_folder}." if new else "Added no site."]
    if known:
        gained = f", and {sum(map(bool, gains)):,} gained tags" if any(gains) else ""
        summary.append(f"{known:,} {'was' if known == 1 else 'were'} there already{gained}.")
    if problems:
        summary.append(f"Left out {counted(len(problems), 'line')}.")
    complain(" ".join(summary) + " See them: newsbeat list" * (new > 0 and not problems))
    return not problems and None not in gains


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
