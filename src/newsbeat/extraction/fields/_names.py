"""Turns a byline into people's names."""

from newsbeat.extraction._text import is_unspaced, key_of
from newsbeat.extraction.fields import _byline_words as vocabulary

_LONGEST_BYLINE = 1000


def names_in(byline: str, site_names: set[str], *, strict: bool = False) -> list[str]:
    """With `strict`, for text that may be no byline at all, each name must be written like one."""
    byline = vocabulary.OTHER_CREDITS.sub("", vocabulary.LEADING.sub("", byline.strip()[:_LONGEST_BYLINE]))
    byline = byline if strict else _first_names_first(byline)
    names: list[str] = []
    for part in vocabulary.BETWEEN.split(vocabulary.BRACKETS.sub("\n", byline)) if byline else ():
        if names and vocabulary.IS_JOB(part) and ("," in byline or "|" in byline):
            continue  # after a comma, all of it is the last person's job
        name = _bare(part)
        if strict and names and ":" in name:
            break  # another label has begun
        for each in _unspaced_names(name):
            is_place = bool(names) and " " in names[-1] and " " not in each and each.istitle()
            if _is_name(each, strict) and not is_place and not is_publisher(each, site_names):
                names.append(each)
    if len(names) > 1 and any(map(is_full_name, names)):
        names = [name for name in names if is_full_name(name) or f"and {name}" in byline or not _is_a_workplace(name)]
    return unique(names)


def _first_names_first(byline: str) -> str:
    """For "Quill, Wren; Tarn, Osk". Two plain words before a comma are likelier a whole name."""
    people = []
    for part in byline.split(";") if "," in byline and not is_unspaced(byline) else ():
        found = vocabulary.SURNAME_FIRST.fullmatch(part.strip())
        if not found or found[2].isupper() or vocabulary.IS_JOB(part) or (" " in found[1] and part.isascii()):
            return byline
        people.append(f"{found[2]} {found[1]}")
    return "; ".join(people) or byline


def _bare(part: str) -> str:
    """Without a label, a job or whatever follows the name."""
    name = vocabulary.ROLE_BEFORE_NAME.sub("", vocabulary.LEADING.sub("", part))
    name = vocabulary.TRAILING.sub("", vocabulary.JOB_AFTER_NAME.sub(r"\1", name)).strip(" :–—-*\"'")
    return name.removesuffix(".") if len(name.rpartition(" ")[2]) > 3 else name


def _is_a_workplace(name: str) -> bool:
    initials = " " not in name and (name.isupper() or len(name) <= 3) and not is_unspaced(name)
    return initials or bool(vocabulary.ORGANISATION(name))


def unique(values: list[str]) -> list[str]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(key_of(value), value)
    return [value for key, value in first.items() if key]


def is_publisher(name: str, site_names: set[str]) -> bool:
    key = key_of(name)
    return key in site_names or "the" + key in site_names or vocabulary.PUBLISHER_WORDS.sub("", key) in site_names


def is_full_name(name: str) -> bool:
    """Whether it is written like a person's whole name, and not like an account, an agency or a firm."""
    if is_unspaced(name):
        return len(name) <= 6
    return (
        " " in name
        and len(name.rpartition(" ")[2]) > 1
        and _is_name(name, strict=True)
        and not vocabulary.ORGANISATION(name.replace(" der ", " "))
    )


def _unspaced_names(name: str) -> list[str]:
    """Chinese and Korean bylines part their names with spaces. Japanese ones put the space inside a name."""
    words = name.split()
    several = len(words) > 1 and all(is_unspaced(word) and 2 <= len(word) <= 4 for word in words)
    return words if several and (len(words) > 2 or len(name) > 5) else [name]


def _is_name(name: str, strict: bool) -> bool:
    words = name.split()
    if (
        not 2 <= len(name) <= 60
        or len(words) > 6
        or vocabulary.NOBODY(name)
        or vocabulary.IS_JOB(name)
        or not name[0].isalpha()
    ):
        return False
    if not strict:
        return True
    if is_unspaced(name):
        return len(name) <= 10
    return (
        ":" not in name
        and len(words) <= 4
        and all(not word[0].islower() or word in vocabulary.PARTICLES for word in words)
    )
