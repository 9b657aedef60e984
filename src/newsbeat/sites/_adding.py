"""Writes a site file for an address, once."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites._home import Home
from newsbeat.sites._naming import name_from_address, name_from_title
from newsbeat.sites._removing import removed_files
from newsbeat.sites._toml import read_text, read_toml
from newsbeat.urls.addresses import address_id, typed, without_tracking
from newsbeat.urls.redaction import keys_in, redacted_start, userinfo_of

_NAME = re.compile(r"\w[\w.-]{0,99}")
_QUOTED = re.compile(r"""["'“]([^"'“”\s]+\.[^"'“”\s]+)["'”]""")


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
        self, url: str, name: str | None = None, *, title: str = "", userinfo: tuple[str, str] | None = None
    ) -> Added:
        """The site that starts at `url`. If there is none it is made, and named after `title` where that suits."""
        start = address_id(url)
        if known := self._by_start.get(start):
            file = self._files[known]
            return Added(known, file, new=False, lacks_userinfo=userinfo is not None and not _has(file, userinfo))
        if name is not None and not _NAME.fullmatch(name):
            raise UsageError(f'"{name}" cannot name a site. Use letters, digits, dots and hyphens.')
        for candidate in [name] if name else self._free_names(url, title):
            file = self._files.get(candidate) or self._folder / f"{candidate}.toml"
            new = _create(file, _text_for(url, userinfo), private=bool(userinfo) or redacted_start(url) != url)
            if new or start in _starts_in(file):  # another process may have added it just now
                self._files[candidate], self._by_start[start] = file, candidate
                return Added(candidate, file, new)
        raise UsageError(f'There is a site "{name}" already. To give it another start page, edit {file}')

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


def _create(file: Path, text: str, *, private: bool) -> bool:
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
