"""Before Python 3.11.5, a possessive group may keep what its failed last turn had read. Debian 12 has 3.11.2."""

import pkgutil
import re
from contextlib import suppress
from importlib import import_module
from re import _parser
from types import BuiltinMethodType

import pytest

import newsbeat
from newsbeat.markup import _precheck
from newsbeat.text.lazy_patterns import LazyPattern

CHARACTERS = {"LITERAL", "NOT_LITERAL", "IN", "ANY"}
REPEATS = {"MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT"}
# They run for every tag of every page, and only estimate what it will cost to parse.
EXEMPT = (_precheck._NOT_PLAIN, _precheck._COSTLY, _precheck._TAG, _precheck._ATTRIBUTES.__self__)
NEVER = list(_parser.parse("(?!)"))


def within(value):
    """Each step of a parsed pattern, however deep."""
    if isinstance(value, _parser.SubPattern):
        for kind, arguments in value:
            yield kind.name, arguments
            yield from within(arguments)
    elif isinstance(value, tuple | list):
        for each in value:
            yield from within(each)


def cannot_fail(kind, arguments):
    if kind == "BRANCH":
        return any(all(cannot_fail(each.name, rest) for each, rest in steps) for steps in arguments[1])
    return kind in REPEATS and arguments[0] == 0


def fails_in_place(turn):
    """Plain characters leave the engine's position alone. Repeats, alternatives and lookarounds move it."""
    steps = [(kind.name, arguments) for kind, arguments in turn]
    while steps and cannot_fail(*steps[-1]):
        steps.pop()
    match steps:
        case [("BRANCH", (_, alternatives))]:
            return repr(list(alternatives[-1])) == repr(NEVER) or all(map(fails_in_place, alternatives))
        case [("SUBPATTERN", (*_, inner))]:
            return fails_in_place(inner)
        case [(kind, (_, _, inner))] if kind in REPEATS:
            return all(each.name in CHARACTERS for each, _ in inner) and len(inner) == 1
    return all(kind in CHARACTERS for kind, _ in steps)


def is_safe(pattern):
    steps = within(_parser.parse(pattern.pattern, pattern.flags))
    return all(fails_in_place(arguments[2]) for kind, arguments in steps if kind == "POSSESSIVE_REPEAT")


@pytest.mark.parametrize("group", ["(?:x(?!y))*+", "(?:a++b)*+", "(?:a|b(?=c))++", "(?:ab++)?+"])
def test_the_check_tells_a_group_at_risk_from_its_mended_form(group):
    assert not is_safe(re.compile(group))
    assert is_safe(re.compile(f"{group[:-3]}|(?!)){group[-2:]}"))


def patterns_in(value, depth=3):
    """A module keeps a pattern, one of its methods, or a table of them."""
    if isinstance(owner := value.__self__ if isinstance(value, BuiltinMethodType) else value, re.Pattern):
        yield owner
    elif isinstance(value, LazyPattern):
        yield value.compiled()
    elif depth and isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(each, depth - 1)


def test_each_possessive_group_at_risk_ends_with_an_alternative_that_never_matches():
    """Of the patterns that modules define on import."""
    patterns = set()
    for module in pkgutil.walk_packages(newsbeat.__path__, "newsbeat."):
        if not module.name.endswith("__main__"):
            with suppress(ImportError):  # of an extra
                patterns.update(patterns_in(vars(import_module(module.name))))
    assert len(patterns) > 300
    assert [each.pattern for each in patterns if each not in EXEMPT and not is_safe(each)] == []
