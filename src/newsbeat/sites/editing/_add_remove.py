"""Adds a site's file under a name that suits it, and moves a removed site's files to `removed/`."""

import json
import os
import re
import shutil
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote

from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites._home import Home, SiteFiles, kind_of, site_name
from newsbeat.sites.config._tags import tags_as_toml
from newsbeat.sites.config._toml import read_text, read_toml
from newsbeat.sites.editing._lock import locked
from newsbeat.urls.addresses import address_id, origin_of, path_of, typed, without_tracking
from newsbeat.urls.redaction import MASK, keys_in, redacted_start, userinfo_of

_NAME = re.compile(r"\w[\w.-]{0,99}")
_QUOTED = re.compile(r"""["'“]([^"'“”\s]+\.[^"'“”\s]+)["'”]""")

_LONGEST_NAME = 40
_FEED_WORDS = frozenset("rss rss2 atom xml rdf feed feeds index default html htm php asp aspx cms json".split())
_GENERAL_WORDS = _FEED_WORDS | frozenset(
    """a all and articles blog breaking front headlines home homepage latest main n na news no none null of page posts
    recent site stories the title top unknown untitled world""".split()
)
_SECRET = re.compile(r"key|token|secret|pass|auth|sig", re.I).search
# To Windows these are devices, whatever follows the dot. A folder of sites is shared between systems.
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d").fullmatch


@dataclass(frozen=True, slots=True)
class Added:
    name: str
    file: Path
    new: bool
    lacks_userinfo: bool = False  # it was there already, and its file has not the name and password that were given


class SiteAdder:
    def __init__(self, home: Home) -> None:
        self._folder, self._files = home.sites_folder, home.site_files()
        self._by_start = {start: name for name, file in self._files.items() for start in _starts_in(file)}
        # Articles are kept under a site's name, so that of a removed site is for its own return alone.
        self._former = {start: name for name, file in removed_files(home) for start in _starts_in(file)}
        self._reserved = set(self._former.values())
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def knows(self, url: str) -> bool:
        return self.name_of(url) is not None

    def name_of(self, url: str) -> str | None:
        """The site that starts at `url`, however that is spelt."""
        return self._by_start.get(address_id(url))

    def add(
        self,
        url: str,
        name: str | None = None,
        *,
        title: str = "",
        userinfo: tuple[str, str] | None = None,
        tags: Sequence[str] = (),
    ) -> Added:
        """The site that starts at `url`. If there is none it is made with `tags`, named after `title` if that suits."""
        start = address_id(url)
        if known := self._by_start.get(start):
            file = self._files[known]
            return Added(known, file, new=False, lacks_userinfo=userinfo is not None and not _has(file, userinfo))
        if name is not None and not _NAME.fullmatch(name):
            raise UsageError(f'"{name}" cannot name a site. Use letters, digits, dots and hyphens.')
        for candidate in [name] if name else self._free_names(url, title):
            file = self._files.get(candidate) or self._folder / f"{candidate}.toml"
            text = _text_for(url, userinfo) + f"{tags_as_toml(tags)}\n" * bool(tags)
            new = create_file(file, text, private=bool(userinfo) or redacted_start(url) != url)
            if new or start in _starts_in(file):  # another process may have added it just now
                self._files[candidate], self._by_start[start] = file, candidate
                return Added(candidate, file, new)
        raise UsageError(f'There is a site "{name}" already. To give it another start page, edit {file}')

    def name_for(self, url: str) -> str:
        """What `add` would call a new site that starts there."""
        name = next(self._free_names(url, ""))
        self._numbers.pop(name_from_address(url), None)  # no number is used up
        return name

    def _free_names(self, url: str, title: str) -> Iterator[str]:
        former, plain = self._former.get(address_id(url)), name_from_address(url)
        title = "" if any(key.lower() in title.lower() for key in keys_in(url)) else title
        numbered = (f"{plain}-{number}" for number in self._numbers[plain])
        for name in chain([former, name_from_title(title), plain], numbered):
            if name and name not in self._files and (name == former or name not in self._reserved):
                yield name


def _text_for(url: str, userinfo: tuple[str, str] | None) -> str:
    if userinfo:
        name, password = (quote(each.replace("${", "$${"), safe="") for each in userinfo)
        url = url.replace("://", f"://{name}:{password}@", 1)
    return f"start = [{json.dumps(without_tracking(url))}]\n"


def _has(file: Path, userinfo: tuple[str, str]) -> bool:
    with suppress(ValueError):
        keys = read_toml(file)
        starts = keys["start"] if isinstance(keys.get("start"), list) else [keys.get("start")]
        basic = {"user": userinfo[0], "password": userinfo[1]}
        return keys.get("basic_auth") == basic or any(userinfo_of(str(each)) == userinfo for each in starts)
    return False


def _starts_in(file: Path) -> set[str]:
    return set(map(address_id, starts_in(file)))


def starts_in(file: Path) -> set[str]:
    """Also of a file that does not load, or adding its address again would make a second site."""
    texts: list[object] = []
    try:
        given = read_toml(file)["start"]
        texts = given if isinstance(given, list) else [given]
    except (ValueError, KeyError):
        with suppress(ValueError):
            texts = _QUOTED.findall(read_text(file))
    starts = set()
    for text in texts:
        with suppress(ValueError):
            starts.add(typed(str(text)))
    return starts


def create_file(file: Path, text: str, *, private: bool) -> bool:
    """The file appears whole or not at all, and never replaces another."""
    draft = file.with_name(f".{os.getpid()}.draft")
    try:
        for folder in (file.parent.parent, file.parent):  # the home, and sites/
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600 if private else 0o666)
        draft.write_text(text, encoding="utf-8")
        try:
            os.link(draft, file)
        except OSError:  # it exists, or this file system has no hard links
            if file.exists():
                return False
            draft.rename(file)
    except OSError as error:
        raise SettingsError(f"{file} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


def name_from_address(url: str) -> str:
    """The host, and what sets this address apart from others on it."""
    host = re.sub(r"[^\w.]+", "-", origin_of(url).partition("://")[2].removeprefix("www.")).strip("-.")[:80]
    url = redacted_start(without_tracking(url))
    values = [value for key, value in parse_qsl(url.partition("?")[2]) if not _SECRET(key)]
    words = _words(" ".join([unquote(path_of(url)), *values]).replace(MASK, " "))
    rest = "-".join(word for word in words if word not in _FEED_WORDS and _can_be_file_name(word))
    if len(rest) > _LONGEST_NAME:  # the feeds of one host differ at the end
        rest = rest[-_LONGEST_NAME - 1 :].partition("-")[2] or rest[-_LONGEST_NAME:]
    return _no_device(f"{host}-{rest}" if rest else host)


def name_from_title(title: str) -> str | None:
    """None unless it is short and says which site it is."""
    title = unicodedata.normalize("NFKC", title)
    if re.search(r"://|[<=@\x1b\ufffd]", title) or any(unicodedata.category(char)[0] == "M" for char in title):
        return None  # markup, an address, or a script whose vowel signs a name cannot hold
    name = "-".join(re.findall(r"[^\W_]+(?:\.[^\W_]+)*", re.sub(r"['’]", "", title.lower())))
    name = re.sub(r"(?:-(?:rss|atom|feed))+$", "", name)
    telling = [word for word in _words(name) if word not in _GENERAL_WORDS and not word.isdigit()]
    return _no_device(name) if telling and 1 < len(name) <= _LONGEST_NAME and _can_be_file_name(name) else None


def is_usable_name(name: str) -> bool:
    """As the name of a file, on any system."""
    return bool(_NAME.fullmatch(name)) and _can_be_file_name(name) and not _DEVICE(name.lower().partition(".")[0])


def _no_device(name: str) -> str:
    first, _, rest = name.partition(".")
    return f"{first}-{rest or 'site'}" if _DEVICE(first) else name


def _can_be_file_name(text: str) -> bool:
    """Outside a UTF-8 locale, not every letter can."""
    return b"?" not in text.encode(sys.getfilesystemencoding(), "replace")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def remove_site(home: Home, file: Path) -> list[Path]:
    """Where its file and its script are now. The file goes first, so that no round runs without the script."""
    name = site_name(file)
    found = home.layout().get(name, SiteFiles())
    if problem := found.name_clash(home.sites_folder):
        raise SettingsError(problem)
    try:
        _removed_folder(home).mkdir(mode=0o700, exist_ok=True)
        with locked(home.sites_folder):
            stem = free_stem(_removed_folder(home), name)
            return [
                move_file(file.with_name(each), _removed_folder(home) / f"{stem}.{kind_of(each)}")
                for each in found.files + found.scripts
            ]
    except OSError as error:
        raise SettingsError(f"{name} cannot be moved to {_removed_folder(home)}: {error.strerror or error}.") from None


def removed_files(home: Home) -> list[tuple[str, Path]]:
    """The name that each removed site had, and its file."""
    return [(file.stem.partition("~")[0], file) for file in sorted(_removed_folder(home).glob("*.toml"))]


def _removed_folder(home: Home) -> Path:
    return home.path / "removed"


def free_stem(folder: Path, name: str, ends: tuple[str, ...] = (".toml", ".py")) -> str:
    stems = (name if number == 1 else f"{name}~{number}" for number in count(1))
    return next(stem for stem in stems if not any(os.path.lexists(folder / (stem + end)) for end in ends))


def move_file(file: Path, to: Path) -> Path:
    if file.is_symlink():  # a relative link would lead nowhere from the other folder
        to.symlink_to(os.path.realpath(file))
        file.unlink()
    else:
        shutil.move(file, to)
    return to
