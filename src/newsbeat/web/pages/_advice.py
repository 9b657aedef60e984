"""Advice is written for a terminal, and stored so in alerts. This finds the same steps in the browser."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from newsbeat.store import Message, Store
from newsbeat.urls.addresses import address_id
from newsbeat.urls.redaction import MASK
from newsbeat.web.pages._formats import article_path, is_sample, is_web_address, link, sentence, site_path

_ENDS_IN_COMMAND = re.compile(r"(.*: )(newsbeat (?!itself)[a-z]+(?: .*)?)", re.S)
_OF_A_COLLECTOR = ("/collect", "/backfill", "#backfill")
_ONLY_IN_THE_FILE = re.compile(r'login|"proxy"|"ca_file"')  # they name a secret or a file
# What the settings page calls the keys of a file.
_LABELS = {
    "[links] articles": "“Only these are stories”",
    "[links] follow": "“Also read these listings”",
    "[links] ignore": "“Never fetch these”",
    'browser = "always"': "“Use a browser: For every page”",
    '"delay"': "“Delay between requests”",
    '"max_age"': "“Oldest story to take”",
    '"max_size"': "“Largest page”",
    '"timeout"': "“Timeout”",
    'its "start"': "its start address",
    '"start"': "“Start addresses”",
}
_TO_PASTE = re.compile(r"Put this (?:into|under \[links\] in) sites/.*\.toml:$|Put this under \[links\] there:$")
_TOML_LINE = re.compile(r"  (?:start|articles|follow|ignore) = ")
_NAMES_A_LINE = re.compile(r"\.toml(?:\.txt)?: line \d")  # so it speaks of the file itself
_FIELD = re.compile(r'"(title|authors|published|topics|body)"')


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    address: str
    posts: dict[str, str] | None = None  # the fields of a button that changes something
    is_for_owner: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    words: list[str | Step] = field(default_factory=list)
    step: Step | None = None
    code: str = ""  # for which the browser has no step
    sample: str = ""  # the address of a story at its publisher's


def advice_lines(lines: Iterable[str], site: str | None, stored: Mapping[str, str], collects: bool) -> Iterator[Line]:
    """`stored` has the id of a sample by its address. Unless this process `collects`, a round takes a command.

    Advice may quote a publisher, so there are buttons only for `site`, the one that it is about.
    """
    named: str | None = None  # the field that it is about
    shows_a_page = is_filled_in = False
    for line in lines:
        named = named or ((found := _FIELD.search(line)) and found[1])
        if is_sample(line) and is_web_address(url := line.strip()):
            shows_a_page |= url in stored
            yield Line(step=_to_sample(url, stored), sample=url)
        elif shows_a_page and line.startswith("Look at one: "):
            continue
        elif site and (found := _TO_PASTE.search(line)):
            review = Step(
                "Review the suggested setting", f"{site_path(site)}/settings?suggested=true", is_for_owner=True
            )
            yield Line(_with_links(f"{line[: found.start()]}To change that: ", site, named), review)
        elif site and (_TOML_LINE.match(line) or (is_filled_in and line.startswith("Then run: "))):
            is_filled_in = True  # in the form, and saving it begins a round
        elif line.startswith("  "):
            yield Line(code=line.strip())
        elif found := _ENDS_IN_COMMAND.fullmatch(line):
            step = _step_for(found[2], site)
            if step and not collects and step.address.endswith(_OF_A_COLLECTOR):
                step = None
            words = found[1].replace("Then run: ", "Then: ") if step else found[1]
            yield Line(_with_links(words, site, named), step, "" if step else found[2])
        else:
            yield Line(_with_links(line, site, named))


def stored_samples(messages: Iterable[Message], store: Store) -> dict[str, str]:
    """A message has only the addresses of its samples."""
    lines = (line for each in messages for line in each.text.splitlines() if is_sample(line))
    urls = {address_id(url): url for line in lines if (url := line.strip()).count("/") > 2}
    return {urls[key]: each.article for key, each in store.links.get(urls).items() if each.article}


def _to_sample(url: str, stored: Mapping[str, str]) -> Step | None:
    if url in stored:
        return Step("Stored page", f"{article_path(stored[url])}/page")
    return None if MASK in url else Step("What came of it", link("/why", url=url))


def _with_links(words: str, site: str | None, named: str | None) -> list[str | Step]:
    """The site's file is edited on the bench and in its settings."""
    words, file = sentence(words), f"sites/{site}.toml"
    if site is None:
        return [words]
    settings = f"{site_path(site)}/settings"
    places: dict[str, list[str | Step]] = {
        f"mending [fields] in {file}": [
            "mending its rule on ",
            Step("the bench", link("/bench", site=site, field=named)),
        ],
        "under [fields] there": ["on ", Step("the bench", link("/bench", site=site, field="body"))],
        f"under [links] in {file}": ["in ", Step("its settings", f"{settings}#links", is_for_owner=True)],
        f'"delay" or a login in {file}': [
            "“Delay between requests” in ",
            Step("its settings", f"{settings}#pace", is_for_owner=True),
            f" or a login in {file}",
        ],
        f"Mend that in {file}. It is in force when you save it.": [
            "See how to mend that in ",
            Step("its settings", settings, is_for_owner=True),
            ".",
        ],
        f'Take browser = "never" out of {file}, or out of [defaults]': [
            "Change “Use a browser” in ",
            Step("its settings", f"{settings}#fetching", is_for_owner=True),
        ],
        f"new start address into {file}": [
            "new start address into ",
            Step("its settings", settings, is_for_owner=True),
        ],
    }
    if not _NAMES_A_LINE.search(words):
        places |= {key: [label] for key, label in _LABELS.items()}
    if not _ONLY_IN_THE_FILE.search(words):
        place = f"{settings}#links" if "[links]" in words else settings
        places[f" in {file}"] = [" in ", Step("its settings", place, is_for_owner=True)]
    parts = re.split(f"({'|'.join(map(re.escape, places))})", words)
    return [piece for part in parts for piece in places.get(part, [part])]


def _step_for(command: str, site: str | None) -> Step | None:
    try:
        words = shlex.split(command)[1:]
    except ValueError:
        return None
    match words:
        case ["show", key, "--html"]:
            return Step("Stored page", f"{article_path(key)}/page")
        case ["extract" | "import", url] if is_web_address(url) and MASK not in url:
            return Step("What came of it", link("/why", url=url))
        case ["collect" | "add", url] if is_web_address(url):
            return Step("Add the site", link("/add", url=url), is_for_owner=True)
        case ["alerts", *_]:
            return Step("Alerts", "/alerts")
        case ["watch", "list" | "send" | "test", *_]:
            return Step("Watches", "/watches")
    return _step_for_site(words, site) if site else None


def _step_for_site(words: list[str], site: str) -> Step | None:
    path = site_path(site)
    match words:
        case ["collect" | "pause" | "resume" as verb, name] if name == site:
            return Step("Collect now" if verb == "collect" else verb.capitalize(), f"{path}/{verb}", {})
        case ["collect", "--since", "DATE", name] if name == site:
            return Step("Fetch older stories", f"{path}/settings#backfill", is_for_owner=True)
        case ["collect", "--since", since, name] if name == site:
            return Step(f"Fetch its stories since {since}", f"{path}/backfill", {"since": since})
        case ["accept", name, *fields] if name == site and len(fields) <= 1:
            return Step(" ".join(["Accept", *fields]), f"{path}/accept", {"field": "".join(fields)})
        case ["reextract", "--site", name] if name == site:
            return Step("Re-extract", f"{path}/reextract")
        case ["why", "--site", name] if name == site:
            return Step("Completeness", f"{path}/completeness")
        case ["status", name] if name == site:
            return Step("Rounds and skipped addresses", f"{path}#rounds")
        case ["rules", name] if name == site:
            return Step("Rules", f"{path}#rules")
        case ["remove" | "rename" as verb, name, *_] if name == site:
            return Step(verb.capitalize(), f"{path}/settings#{verb}", is_for_owner=True)
    return None
