"""Lets a package import each of its names on first use."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """The package's `__getattr__`. `homes` gives the names in each of its modules, with spaces between."""

    def find(name: str) -> object:
        for module, names in homes.items():
            if name in names.split():
                setattr(sys.modules[package], name, value := getattr(import_module(f"{package}.{module}"), name))
                return value
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
