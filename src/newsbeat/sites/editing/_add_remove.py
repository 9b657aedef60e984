"""Adds a site's file under a name that suits it, and moves a removed site's files to `removed/`."""

import json
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.sites._home import Home, SiteFiles, kind_of, site_name
from newsbeat.sites._site import Site
from newsbeat.sites._site_file import checked_site_file, site_of
from newsbeat.sites.config._credentials import literal
from newsbeat.sites.config._secrets import is_secret_header
from newsbeat.sites.config._tags import tags_as_toml
from newsbeat.sites.config._toml import TomlFile, read_text, read_toml
from newsbeat.sites.editing._lock import locked
from newsbeat.sites.editing._naming import NAME, name_from_address, name_from_title
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import address_id, typed, without_tracking
from newsbeat.urls.redaction import keys_in, redacted_start, userinfo_of

_WITHOUT_SECRETS = "default_secrets = false  # it was added in the web interface; true sends it all default headers\n"
_QUOTED = compile_lazily(r"""["'“]([^"'“”\s]+\.[^"'“”\s]+)["'”]""")


class Added(Struct, frozen=True):
    name: str
    file: Path
    new: bool
    lacks_userinfo: bool = False  # it was there already, and its file has not the name and password that were given


class SiteAdder:
    def __init__(self, home: Home, *, from_web: bool = False) -> None:
        """A site `from_web` gets no script that lies in the folder, and no secret of the defaults."""
        self._home, self._folder, self._files = home, home.sites_folder, home.site_files()
        self._from_web, self._planned = from_web, dict[str, str]()  # by name in lower case, the id of its start
        self._in_use = {name.casefold() for name in home.layout()} if from_web else set()
        self._by_start = {start: name for name, file in self._files.items() for start in _starts_in(file)}
        # Articles are kept under a site's name, so that of a removed site is for its own return alone.
        self._former = {start: name for name, file in removed_files(home) for start in _starts_in(file)}
        self._reserved = {name.casefold() for name in self._former.values()}
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def knows(self, url: str) -> bool:
        return self.name_of(url) is not None

    def name_of(self, url: str) -> str | None:
        """The site that starts at `url`, however that is spelt."""
        return self._by_start.get(address_id(url))

    def former_name(self, url: str) -> str | None:
        """That of a removed site that started there."""
        return self._former.get(address_id(url))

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
        if name is not None and not NAME.fullmatch(name) and self._planned.get(name.casefold()) != start:
            raise UsageError(f'"{name}" cannot name a site. Use letters, digits, dots and hyphens.')
        for candidate in [name] if name else self._free_names(url, title):
            file = self._files.get(candidate) or self._folder / f"{candidate}.toml"
            text = _text_for(url, userinfo, self._home, self._from_web) + f"{tags_as_toml(tags)}\n" * bool(tags)
            new = create_file(file, text, private=bool(userinfo) or redacted_start(url) != url)
            if new or start in _starts_in(file):  # another process may have added it just now
                self._files[candidate], self._by_start[start] = file, candidate
                return Added(candidate, file, new)
        raise UsageError(f'There is a site "{name}" already. To give it another start page, edit {file}')

    def name_for(self, url: str) -> str:
        """What `add` would call a new site that starts there."""
        name = next(self._free_names(url, ""))
        self._numbers.pop(name_from_address(url, in_own_script=self._from_web), None)  # no number is used up
        return name

    def plan(self, url: str, name: str | None = None, *, title: str = "") -> str:
        """Sets a name aside for a new site, and writes nothing. Raises ConflictError if `name` is taken."""
        if name and not self._is_free(name, url):
            raise ConflictError(f'The name "{name}" is taken. Choose another.')
        name = name or next(self._free_names(url, title))
        self._planned[name.casefold()] = address_id(url)
        return name

    def _is_free(self, name: str, url: str) -> bool:
        if name in self._files or name.casefold() in self._in_use or name.casefold() in self._planned:
            return False
        return name.casefold() not in self._reserved or name == self.former_name(url)

    def _free_names(self, url: str, title: str) -> Iterator[str]:
        former, plain = self.former_name(url), name_from_address(url, in_own_script=self._from_web)
        title = "" if any(key.lower() in title.lower() for key in keys_in(url)) else title
        numbered = (f"{plain}-{number}" for number in self._numbers[plain])
        for name in chain([former, name_from_title(title), plain], numbered):
            if name and self._is_free(name, url):
                yield name


def site_from_web(
    home: Home, name: str, url: str, userinfo: tuple[str, str] | None, secrets: Mapping[str, str] | None
) -> Site:
    """As it will be once it is added."""
    written = TomlFile.parse(home.sites_folder / f"{name}.toml", _text_for(url, userinfo, home, from_web=True))
    return site_of(name, checked_site_file(written), home.settings, None, secrets)


def _text_for(url: str, userinfo: tuple[str, str] | None, home: Home, from_web: bool) -> str:
    if userinfo:
        name, password = (quote(literal(each), safe="") for each in userinfo)
        url = url.replace("://", f"://{name}:{password}@", 1)
    headers = home.settings.keys.get("defaults", {}).get("headers", {}) if from_web else {}
    withheld = any(is_secret_header(*each) for each in headers.items())
    return f"start = [{json.dumps(without_tracking(url))}]\n" + _WITHOUT_SECRETS * withheld


def _has(file: Path, userinfo: tuple[str, str]) -> bool:
    with suppress(ValueError):
        keys = read_toml(file)
        starts = keys["start"] if isinstance(keys.get("start"), list) else [keys.get("start")]
        userinfo = literal(userinfo[0]), literal(userinfo[1])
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
    draft = file.with_name(f".{os.getpid()}-{threading.get_ident()}.draft")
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
