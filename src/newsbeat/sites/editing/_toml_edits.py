"""The edits that commands make: a site's `paused` and `tags`, a watch's sites, and the `store` of a backup."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.sites._site_file import checked_site_file
from newsbeat.sites.config._tags import distinct, tag_list
from newsbeat.sites.config._toml import Keys, Problem, TomlFile, text_of
from newsbeat.sites.editing._edit_file import Changes, edit_file
from newsbeat.sites.editing._toml_changes import commented_out


def set_paused(file: Path, paused: bool, *, must_load: bool = False) -> bool:
    """False if the site was so already. Unless it `must_load`, a fault elsewhere in the file is no obstacle."""
    changes: dict[Keys, object] = {}

    def decide(written: TomlFile) -> Changes:
        if (was := written.table.get("paused", False)) is not paused:
            if isinstance(was, dict) or (isinstance(was, list) and any(isinstance(each, dict) for each in was)):
                raise SettingsError(f'{file}: "paused" is a table. Write it on one line: paused = ...')
            changes["paused",] = paused or None
        return changes

    edit_file(file, decide, version=None, check=checked_site_file if must_load else _unchecked)
    return bool(changes)


def add_tags(file: Path, tags: Sequence[str], defaults: Sequence[str]) -> tuple[str, ...]:
    """Those that the site gained. The key would replace the `defaults` that it has, so those are written too."""
    gained: list[str] = []

    def decide(written: TomlFile) -> Changes:
        try:
            had = tag_list(own := written.table.get("tags", list(defaults)))
        except ValueError as error:
            raise SettingsError(written.explain([Problem(("tags",), f'"tags": {error}')])) from None
        gained.extend(distinct([*had, *tags])[len(had) :])
        return {("tags",): [*(own if isinstance(own, list) else [own]), *gained]} if gained else {}

    edit_file(file, decide, version=None, check=_unchecked)
    return tuple(gained)


def replace_texts(file: Path, changes: Iterable[tuple[str, str, str]]) -> None:
    """Each change is a key, a text that is its value or is in its list, and what takes the place of that text."""

    def replaced(value: object, old: str, new: str) -> object:
        if isinstance(value, list):
            return [replaced(each, old, new) for each in value]
        return new if str(value).strip() == old else value

    def decide(written: TomlFile) -> Changes:
        values: dict[Keys, object] = {}
        for key, old, new in changes:
            values[key,] = replaced(values.get((key,), written.table.get(key)), old, new)
        return values

    edit_file(file, decide, version=None, check=_unchecked)


def settings_without_store(file: Path) -> bytes:
    """With `store` as a comment, for a copy of a home, which must never write to the store of the original."""
    written = TomlFile.parse(file, text_of(file))
    return commented_out(written.text, "store").encode() if "store" in written.table else file.read_bytes()


def _unchecked(_: TomlFile) -> None:
    """These edits cannot break a file, and are made in one that is broken too."""
