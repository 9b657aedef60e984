"""From what a site's file says, and the defaults, to a site."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from newsbeat.errors import SettingsError
from newsbeat.extraction import Rules
from newsbeat.sites._access import ACCESS_KEYS, incomplete, read_access, read_accounts
from newsbeat.sites._keys import SITE, check
from newsbeat.sites._layout import site_name
from newsbeat.sites._lines import holds
from newsbeat.sites._link_rules import LinkRules
from newsbeat.sites._script import Script
from newsbeat.sites._site import Site
from newsbeat.sites._toml import Problem, Written


@dataclass(frozen=True, slots=True)
class Checked:
    """A file, and its values as they were read."""

    written: Written
    keys: dict[str, Any]


def checked_site_file(written: Written) -> Checked:
    problems: list[Problem] = []
    keys = check(written.table, SITE, problems)
    if not written.table.get("start") and not any('"start"' in problem.text for problem in problems):
        advice = 'Add a line such as: start = ["https://example.org/"]'
        problems.append(Problem(("start",) if "start" in written.table else (), f'"start" is missing. {advice}'))
    if problems := problems + incomplete(written.table):
        raise SettingsError(written.explain(problems))
    return Checked(written, keys)


def site_of(file: Checked, settings: Checked, script: Script | None, secrets: Mapping[str, str] | None) -> Site:
    """Raises SettingsError if a secret is missing."""
    own, defaults = file.keys, settings.keys.get("defaults", {})
    keys = defaults | own | {"headers": defaults.get("headers", {}) | own.get("headers", {})}
    private = {key: keys.pop(key) for key in ACCESS_KEYS if key in keys}
    if secrets is not None:
        problems: list[Problem] = []
        keys["access"] = read_access(private, keys["start"][0], secrets, problems)
        if accounts := read_accounts(file.written.table, secrets, problems):
            keys["access"] = replace(keys["access"], accounts=accounts)
        if "ca_file" in private:
            folder = (file if "ca_file" in own else settings).written.path.parent
            keys["access"] = replace(keys["access"], ca_file=_authorities(folder, private["ca_file"], problems))
        if problems:
            raise SettingsError("\n".join(_explained(each, file.written, settings.written) for each in problems))
    if after := settings.keys.get("alerts", {}).get("after"):
        keys["alert_after"] = after
    links, fields = (defaults.get(table, {}) | keys.pop(table, {}) for table in ("links", "fields"))
    rules = Rules(fields, keys.pop("timezone", None), keys.pop("date_order", None))
    return Site(name=site_name(file.written.path), links=LinkRules(**links), rules=rules, script=script, **keys)


def _authorities(folder: Path, name: str, problems: list[Problem]) -> str:
    import ssl

    path = folder / Path(name).expanduser()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError:
        problems.append(Problem(("ca_file",), f'"ca_file": {path} holds no certificate in PEM form.'))
    except (OSError, ValueError):
        problems.append(Problem(("ca_file",), f'"ca_file": {path} is not a file that can be read.'))
    return str(path)


def _explained(problem: Problem, own: Written, settings: Written) -> str:
    if holds(own.table, problem.place):
        return own.explain([problem])
    return settings.explain([Problem(("defaults", *problem.place), problem.text)])
