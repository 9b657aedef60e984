"""Changes a site's files: its settings, pausing, removing and restoring. Each change is in force when it returns."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from fastapi import HTTPException

from newsbeat.errors import AddressError, ConflictError, SettingsError
from newsbeat.sites import (
    FaultyLines,
    SettingValue,
    SiteSettings,
    WrongSettingsError,
    change_settings,
    comment_out_faults,
    faulty_lines,
    read_settings,
    remove_site,
    removed_sites,
    restore_site,
    set_paused,
    starts_in,
    unknown_site,
)
from newsbeat.urls.addresses import address_id, typed
from newsbeat.web._context import Context


def require_site(context: Context, name: str) -> None:
    """One with a file, a removed one, or one of which there are only articles."""
    if context.file_of(name) or name in removed_sites(context.home):
        return
    with context.store() as store:
        if not store.changes.arrived(0, [name], 1):
            raise HTTPException(404, str(unknown_site(name, context.roster.names)))


def file_of(context: Context, name: str) -> Path:
    if file := context.file_of(name):
        return file
    require_site(context, name)
    way_back = "Restore it first." if name in removed_sites(context.home) else "To collect it, add its address."
    raise ConflictError(f"{name} has no file. {way_back}")


@contextmanager
def as_conflict() -> Iterator[None]:
    """A file that is broken or read-only is no fault of the server's."""
    try:
        yield
    except SettingsError as error:
        raise ConflictError(str(error)) from None


def settings_of(context: Context, name: str) -> SiteSettings:
    with as_conflict():
        return read_settings(context.home, file_of(context, name))


def change(context: Context, name: str, values: Mapping[str, SettingValue | None], version: str | None) -> list[str]:
    """Gives what the owner should know of the outcome."""
    file, notes = file_of(context, name), []
    if isinstance(starts := values.get("start"), list) and (other := _site_at(context, starts, but=name)):
        raise WrongSettingsError({"start": f"the site {other} starts at one of these already."})
    with as_conflict():
        if host := change_settings(context.home, file, values, version):
            notes.append(
                f"Its login, cookies and headers stay with {host}. "
                'To send them to another host, change "credentials_for" in its file.'
            )
    if values.keys() & {"timezone", "date_order"}:
        notes.append("Stored articles keep their dates until you re-extract them.")
    if values:
        _done(context, name, f"{', '.join(values)} changed")
    if name in context.faults.files:
        notes.append("The site has another fault, and until that is mended the change may not hold.")
    return notes + _for_workers(context) * bool(values.keys() - {"tags"})


def faults_of(context: Context, name: str) -> FaultyLines:
    with as_conflict():
        return faulty_lines(file_of(context, name))


def comment_out(context: Context, name: str, version: str | None) -> list[int]:
    """Gives the numbers of the faulty lines that are comments now."""
    with as_conflict():
        numbers = comment_out_faults(file_of(context, name), version)
    _done(context, name, "faulty lines turned into comments")
    return numbers


def pause(context: Context, name: str, paused: bool) -> bool:
    """False if it was so already. A round that is under way goes on to its end."""
    with as_conflict():
        # The last good version of a broken file stays in force, so the site would not be as it was asked.
        changed = set_paused(file_of(context, name), paused, must_load=True)
    if changed:
        _done(context, name, "paused" if paused else "resumed")
    return changed


def remove(context: Context, name: str) -> None:
    with as_conflict():
        remove_site(context.home, file_of(context, name))
    _done(context, name, "moved to removed/", gone=True)


def restore(context: Context, name: str) -> None:
    require_site(context, name)
    file = removed_sites(context.home).get(name)
    if file and (other := _site_at(context, [*starts_in(file)], but=name)):
        raise ConflictError(f"The site {other} starts at its address now. Remove or pause that one first.")
    with as_conflict():
        restore_site(context.home, name)
    _done(context, name, "restored")


def _done(context: Context, name: str, what: str, *, gone: bool = False) -> None:
    context.tell(f"{context.masks.alias_of(name)}: {what} by the owner.")
    context.reload([name] * gone)


def _for_workers(context: Context) -> list[str]:
    return ["A worker with a copy of the sites' folder needs the changed file too."] * context.home.has_broker


def _site_at(context: Context, texts: list[str], but: str) -> str | None:
    """Another that is collected from one of these addresses, unless the two have shared it before."""
    sites, wanted = context.roster.sites, set()
    for text in texts:
        with suppress(AddressError):
            wanted.add(address_id(typed(text)))
    wanted -= set(map(address_id, sites[but].start)) if but in sites else set()
    others = (each for each in sites.values() if wanted and not each.paused)
    return next((each.name for each in others if wanted.intersection(map(address_id, each.start))), None)
