"""Which store an address names."""

import re
from collections.abc import Mapping
from pathlib import Path

from newsbeat.sites._access import filled_in
from newsbeat.sites._toml import Problem
from newsbeat.urls.addresses import redact

DEFAULT_STORE = "sqlite:///newsbeat.db"

_SQLITE = "sqlite:///"
_MONGODB = ("mongodb://", "mongodb+srv://")
_FORMS = (
    'Write "mongodb://host/database", "sqlite:///name.db" for a file in the home folder, or "sqlite:////full/path.db".'
)


def read_store(written: object, key: str, home: Path, environment: Mapping[str, str]) -> Path | str:
    """An SQLite file, or the address of a MongoDB database. Raises ValueError."""
    if not isinstance(written, str):
        raise ValueError(f'"{key}" is not text. {_FORMS}')
    problems: list[Problem] = []
    address = filled_in(written, (key,), environment, problems).strip()
    if problems:
        raise ValueError(problems[0].text)
    address = re.sub(r"^[\w+]+(?=://)", lambda scheme: scheme[0].lower(), address)
    if address.startswith(_MONGODB):
        return address
    if not address.startswith(_SQLITE) or address == _SQLITE:
        raise ValueError(f'"{key}": {_shown(written)} is not a store that this release can open. {_FORMS}')
    return home / Path(address.removeprefix(_SQLITE)).expanduser()


def _shown(address: str) -> str:
    """An option may be a secret too."""
    before, mark, options = address.partition("?")
    return "it" if "@" in options else redact(before) + mark


def store_as_shown(written: str) -> str:
    """A sound MongoDB address, with a variable in place of each secret that is not one already."""
    shown = re.sub(r"(?<=://)([^:@/]*):(?!\$\{\w+\}@)[^@/]+@", r"\1:${MONGODB_PASSWORD}@", written)
    return re.sub(r"(?i)(\w*password|authMechanismProperties)=(?!\$\{)[^&;]*", r"\1=${MONGODB_SECRET}", shown)
