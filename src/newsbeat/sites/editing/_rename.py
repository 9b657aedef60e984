"""Gives a site's files another name, with those that it left in `removed/`. Their text is not touched."""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path

from newsbeat.errors import SettingsError, UsageError
from newsbeat.sites._home import Home, SiteFiles, site_name
from newsbeat.sites.editing._add_remove import free_stem, removed_files, starts_in
from newsbeat.sites.editing._lock import locked
from newsbeat.sites.editing._naming import why_unusable


class SiteRenamer:
    def __init__(self, home: Home, old: str, new: str) -> None:
        self._home, self._folder, self._old, self._new = home, home.sites_folder, old, new
        layout, removed = home.layout(), removed_files(home)
        self._own, self._theirs = layout.get(old, SiteFiles()), layout.get(new, SiteFiles())
        self._alike = [name for name in layout if name.casefold() == new.casefold() and name not in (old, new)]
        self._removed = {name: [file for each, file in removed if each == name] for name in (old, new)}

    @property
    def has_file(self) -> bool:
        """Under the old name."""
        return bool(self._own.files)

    @property
    def was_removed(self) -> bool:
        return not self._own.files and bool(self._removed[self._old])

    @property
    def new_starts(self) -> set[str] | None:
        """Those of the site that has the new name already, in use or removed. None if there is none."""
        files = [self._folder / name for name in self._theirs.files] or self._removed[self._new]
        return {url for file in files for url in starts_in(file)} if files else None

    def check(self) -> None:
        """Raises UsageError or SettingsError if the files cannot be renamed."""
        new, folder = self._new, self._folder
        if problem := why_unusable(new):
            raise UsageError(problem)
        if self._alike:
            raise UsageError(f'"{self._alike[0]}" is taken, and differs from "{new}" in letter case alone.')
        if self._own.files and self._theirs.files:
            raise UsageError(
                f'There is a site "{new}" already. Choose another name, or rename that one first. '
                "If the two are one site, remove the old one, and then repeat this to join them."
            )
        if problem := self._own.name_clash(folder):
            raise SettingsError(problem)
        for script in (folder / name for name in self._theirs.scripts if self._own.files or self._own.scripts):
            if not any(filecmp.cmp(script, folder / own, shallow=False) for own in self._own.scripts):
                raise UsageError(f"{script} is in the way: it would become the site's script. Move it away first.")
        touched = [folder] * bool(self._own.files or self._own.scripts) + [
            each.parent for each in self._removed[self._old]
        ]
        if closed := next((each for each in touched if not os.access(each, os.W_OK)), None):
            raise SettingsError(f"{closed} is read-only for this user, so nothing was renamed.")

    def rename(self) -> Path | None:
        """The site's file, if it has one. At no moment is that without its script."""
        with locked(self._folder):
            self._move()
        return self._home.site_files().get(self._new)

    def _move(self) -> None:
        folder, new = self._folder, self._new
        try:
            scripts = [folder / name for name in self._own.scripts]
            if scripts and new.casefold() != self._old.casefold() and not self._theirs.scripts:
                _duplicate(scripts[0], folder / f"{new}.py")
            for name in self._own.files:
                (folder / name).rename(folder / f"{new}.toml")
            for script in scripts + self._script_in_old_case():  # the original takes the place of its duplicate
                script.replace(folder / f"{new}.py")
            for file in self._removed[self._old]:
                stem = new + file.stem.removeprefix(self._old)
                stem = stem if stem.casefold() == file.stem.casefold() else self._removed_stem(file)
                with suppress(FileNotFoundError):
                    file.with_suffix(".py").rename(file.with_name(f"{stem}.py"))
                file.rename(file.with_name(f"{stem}.toml"))
        except OSError as error:
            raise SettingsError(
                f"A file of the site cannot be renamed: {error.strerror}. Repeat the command."
            ) from None

    def _script_in_old_case(self) -> list[Path]:
        """A script is found in any letter case, so it belongs to the new name as soon as the site's file has that."""
        return [self._folder / name for name in self._theirs.scripts if site_name(name) == self._old]

    def _removed_stem(self, file: Path) -> str:
        """That of its script, if a kill came between the two."""
        stem = free_stem(file.parent, self._new, ends=(".toml",))
        return free_stem(file.parent, self._new) if file.with_suffix(".py").exists() else stem


def _duplicate(file: Path, to: Path) -> None:
    """It appears whole or not at all."""
    draft = to.with_name(f".{os.getpid()}.draft")
    try:
        shutil.copy2(file, draft, follow_symlinks=False)
        draft.replace(to)
    finally:
        draft.unlink(missing_ok=True)
