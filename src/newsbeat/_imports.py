"""Imports that wait for their first use, and packages that are optional."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """The package's `__getattr__`. `homes` gives the names in each of its modules, with spaces between."""

    def find(name: str) -> object:
        for module, names in homes.items():
            if name in names.split():
                setattr(sys.modules[package], name, value := getattr(import_module(f"{package}.{module}"), name))
                return value
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find


def import_pandas() -> ModuleType:
    try:
        return import_module("pandas")
    except ImportError as error:
        raise ImportError(f"to_pandas() needs pandas 2 or later. Install it: {install_command('pandas')}") from error


def install_command(requirement: str) -> str:
    """It names this interpreter: a bare `pip` is often another environment's, as under scripts/newsbeat."""
    from newsbeat._invocation import shell_words

    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else ["pip", "--python", sys.executable]
    return shell_words([*pip, "install", requirement])
