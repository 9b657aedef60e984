"""robots.txt, as RFC 9309 reads it."""

import codecs
import re
from functools import lru_cache

from protego import Protego

from newsbeat.crawl._product_token import product_token

MAX_ROBOTS_SIZE = 512 * 1024  # RFC 9309 2.5: at least 500 KiB must be read, and the rest may be left

_USER_AGENT = re.compile(r"\s*user[- ]?agent(?:\s*:|\s)([^#]*)", re.I).match


class Robots:
    def __init__(self, content: bytes = b"") -> None:
        if len(content) >= MAX_ROBOTS_SIZE:
            content = content[:MAX_ROBOTS_SIZE].rpartition(b"\n")[0]  # half a rule would say something else
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        lines = content.decode("utf-16" if wide else "utf-8-sig", "replace").splitlines()
        self._rules = Protego.parse("\n".join(map(_with_exact_names, lines)))

    def allows(self, url: str, agent: str) -> bool:
        return self._rules.can_fetch(url, _exact(agent))

    def delay(self, agent: str) -> float | None:
        """The Crawl-delay for `agent`, in seconds."""
        return self._rules.crawl_delay(_exact(agent))

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def _with_exact_names(line: str) -> str:
    if not (found := _USER_AGENT(line)):
        return line
    agents = found[1].partition("(")[0].split(",")[1:]  # some files list several on one line
    return "\n".join(f"User-agent: {_exact(agent)}" for agent in (found[1], *agents))


@lru_cache(256)
def _exact(agent: str) -> str:
    """Protego takes a group whose name merely begins ours. In brackets, only the whole name can match."""
    if token := product_token(agent):
        return f"[{token}]"
    return "*" if agent.lstrip().startswith("*") else ""
