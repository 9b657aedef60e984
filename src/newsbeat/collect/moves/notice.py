"""Tells the operator that a site has moved, and what to put into its file."""

import json
from collections.abc import Iterator
from datetime import datetime
from hashlib import blake2b

from newsbeat.collect.moves.evidence import host_key
from newsbeat.health import patterns_after, rule_line
from newsbeat.sites import Site
from newsbeat.store import Message, MessageKind, Move


def notice_of(site: Site, move: Move, left: list[str], now: datetime) -> Message:
    """`site` is as its file has it, and `left` are its starts that no longer answer themselves."""
    host = host_key(move.origin + "/")
    key = blake2b(ascii((site.name, move.origin, move.since.timestamp())).encode(), digest_size=8).hexdigest()
    lines = [
        f"{site.name}: it has moved from {move.former[0]} to {move.origin}/. Its stories follow, and keep their ids.",
        *_steps(site, move, left),
    ]
    title = f"{site.name}: it has moved to {host}"
    return Message(id=key, site=site.name, at=now, kind=MessageKind.ALERT, title=title, text="\n".join(lines))


def _steps(site: Site, move: Move, left: list[str]) -> Iterator[str]:
    file, access, rules = f"sites/{site.name}.toml", site.access, site.links
    lost = [start for start in left if start not in move.starts]
    if not left:
        yield f"The start in {file} can stay as it is."
    elif lost:
        yield f"Put its new start address into {file}, with its key if it needs one, before the old domain ends."
    else:
        starts = dict.fromkeys(move.starts.get(start, start) for start in site.start)
        yield f"It is collected there from now on. Put this into {file}:\n  start = {json.dumps(list(starts))}"
    has_secrets = access.headers or access.cookies or access.basic or access.login or access.accounts
    if has_secrets and host_key(move.origin + "/") not in map(host_key, (*access.hosts, *site.start)):
        yield "Its logins, cookies and headers are not sent to the new domain until that file names it."
    for name, patterns in {"articles": rules.articles, "follow": rules.follow, "ignore": rules.ignore}.items():
        if added := patterns_after(move, patterns):
            effect = ", so no new story is collected" * (name == "articles")
            line = rule_line(name, [*(each.pattern for each in patterns), *added])
            yield f"Its [links] {name} rule names the old host{effect}. Put this under [links] there:\n  {line}"
