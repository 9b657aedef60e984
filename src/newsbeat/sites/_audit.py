"""What `doctor` checks in a home folder: permissions, space, stray files, scripts, and secrets that others can read."""

import ast
import os
import re
import shlex
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from newsbeat.records import Fault
from newsbeat.sites._home import SETTINGS_NAMES, Home, Roster, kind_of
from newsbeat.sites.config._secrets import secrets_in
from newsbeat.sites.config._toml import read_text, read_toml
from newsbeat.sites.scripts._script import Script
from newsbeat.urls.addresses import address_id
from newsbeat.urls.redaction import alias_of, redacted_start

_TOO_LITTLE, _LITTLE = 20_000_000, 500_000_000  # bytes that are free
_HOOKS = {"should_visit": ("link",), "extract": ("page", "article")}
_AT_HOME_IN_SITES = re.compile(r"^[.#~_]|~$|^(?:readme|licen[cs]e|changelog)\b|\.(?:md|pem|crt|cer)$", re.I).search


def audit_folder(home: Home) -> Iterator[Fault]:
    folder = _nearest(home.path)
    for each in dict.fromkeys((folder, _nearest(home.sites_folder))):
        if not os.access(each, os.W_OK):
            advice = "To collect or to add sites, change its permissions or its mount, or run as its owner."
            yield Fault(f"{each} is read-only for this user.", advice, mild=each != folder)
        elif each.stat().st_mode & (stat.S_IWOTH | stat.S_ISVTX) == stat.S_IWOTH and os.name == "posix":
            yield Fault(f"Anyone may put a script into {each}.", f"chmod o-w {each}", mild=True)
    yield from audit_space(folder)


def audit_space(path: Path) -> Iterator[Fault]:
    if (free := shutil.disk_usage(folder := _nearest(path)).free) < _LITTLE:
        advice = "Free some space. Then old pages can go too: newsbeat prune --pages --older-than 90d --shrink"
        yield Fault(f"The disk of {folder} has {free / 1e6:.0f} MB free.", advice, mild=free >= _TOO_LITTLE)


def audit_settings(home: Home) -> Iterator[Fault]:
    yield from _exposed_settings(home)
    for problem in filter(None, (home.settings_problem, home.secrets_problem(os.environ))):
        yield from map(Fault, problem.splitlines())
    for file in sorted(home.path.glob("*.[tT][oO][mM][lL]*")):
        if file.name.lower() not in SETTINGS_NAMES and kind_of(file.name):
            advice = "Settings go in newsbeat.toml, a site's file in sites/, and a watch in watches/."
            yield Fault(f"{file} is not read.", advice, mild=True)


def audit_sites(home: Home, roster: Roster) -> Iterator[Fault]:
    lines = (line for problem in roster.broken.values() for line in problem.splitlines())
    yield from (Fault(line) for line in dict.fromkeys(lines) if not line.startswith(f"{home.settings_file}:"))
    for site in roster.sites.values():
        yield from _script_faults(site.script) if site.script else ()
    yield from _shared_starts(roster)
    yield from _stray_files(home)
    yield from _exposed_sites(home, roster)


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110 (it never raises)


def _shared_starts(roster: Roster) -> Iterator[Fault]:
    starting = defaultdict[str, dict[str, str]](dict)
    for site in roster.sites.values():
        for url in () if site.paused else site.start:
            starting[address_id(url)][site.name] = url
    for sites in starting.values():
        if len(sites) > 1:
            name, url = list(sites.items())[-1]
            advice = f"A story goes to whichever finds it first. Take it out of one, or: newsbeat remove {name}"
            yield Fault(f"{' and '.join(sites)} start at the same address, {redacted_start(url)}", advice)


def _stray_files(home: Home) -> Iterator[Fault]:
    folder = home.sites_folder
    for name, found in home.layout().items():
        if not found.files:
            advice = f"Give it the name of its site's file, or write {name}.toml."
            yield Fault(f"{folder / found.scripts[0]} belongs to no site, and never runs.", advice, mild=True)
    for name in sorted(home.names_in_sites()):
        if is_stray(name):
            advice = "A site is NAME.toml, right in this folder. For a list of sites: newsbeat add --from FILE"
            yield Fault(f"{folder / name} is not read.", advice, mild=True)


def is_stray(name: str) -> bool:
    """Of a file that is not read, though it may be meant to be."""
    return not kind_of(name) and not _AT_HOME_IN_SITES(name)


def _script_faults(script: Script) -> Iterator[Fault]:
    """It is read, not run: it might do anything."""
    tree = ast.parse(script.source)
    if not re.search(rf"\b(?:{'|'.join(_HOOKS)})\b", script.source):
        yield Fault(f"{script.path} has no hook.", "Define should_visit(link) or extract(page, article).")
    changes_path = "sys.path" in script.source
    for node in tree.body:
        where = f"{script.path}: line {node.lineno}:"
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and _misfits(node):
            yield Fault(
                f"{where} this hook cannot be called.", f"Write: def {node.name}({', '.join(_HOOKS[node.name])}):"
            )
        for module in () if changes_path else _imported(node):
            if module != "__main__" and find_spec(module) is None:
                yield Fault(f'{where} there is no module "{module}".', "Install it where newsbeat is installed.")


def _misfits(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    if function.name not in _HOOKS or function.decorator_list or function.args.vararg:
        return False
    most = len(function.args.posonlyargs + function.args.args)
    return not most - len(function.args.defaults) <= len(_HOOKS[function.name]) <= most


def _imported(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "").partition(".")[0]] if not node.level else []
    return [each.name.partition(".")[0] for each in node.names] if isinstance(node, ast.Import) else []


def _exposed_settings(home: Home) -> Iterator[Fault]:
    for file in sorted(home.path.glob("*.[tT][oO][mM][lL]*")):
        yield from audit_secrets(file, home)


def _exposed_sites(home: Home, roster: Roster) -> Iterator[Fault]:
    """Editors' spare copies and removed sites hold the same secrets."""
    for file in sorted((*home.sites_folder.glob("*"), *home.path.glob("removed/*"))):
        yield from audit_secrets(file, home)
    for name, site in roster.sites.items():
        if (alias := alias_of(name, site.keys)) != name:
            advice = f"The path of its file shows the key. Give it another name: newsbeat rename {alias} NAME"
            yield Fault(f"{alias} is named after the key in its address.", advice, mild=True)


def exposed_store(home: Home, file: Path) -> Iterator[Fault]:
    if _is_open_to_all(file, home):
        closed = home.path if file.is_relative_to(home.path) else file
        yield Fault(f"Anyone may read {file}.", f"chmod o-rwx {shlex.quote(str(closed))}", mild=True)


def audit_secrets(file: Path, home: Home) -> Iterator[Fault]:
    if _is_open_to_all(file, home) and _holds_a_secret(file):
        yield Fault(f"{file} holds a secret, and anyone may read it.", f"chmod o-r {shlex.quote(str(file))}", mild=True)


def _is_open_to_all(file: Path, home: Home) -> bool:
    """The folders above the home are not counted on: it may be moved, or mounted elsewhere."""
    if os.name != "posix" or not os.path.isfile(file):  # noqa: PTH113 (it never raises)
        return False
    folders = [each for each in file.parents if each.is_relative_to(home.path)]
    return bool(file.stat().st_mode & stat.S_IROTH) and all(each.stat().st_mode & stat.S_IXOTH for each in folders)


def _holds_a_secret(file: Path) -> bool:
    with suppress(ValueError):
        return bool(secrets_in(read_text(file), {}) or secrets_in("", read_toml(file)))
    return False
