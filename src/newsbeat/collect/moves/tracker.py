"""Where a site is, while a job works on it. Each change is saved at once, so that a kill forgets no move."""

from functools import cached_property

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.moves.evidence import host_key, is_at, is_proved, path_and_query, suspected
from newsbeat.errors import SettingsError
from newsbeat.sites import Home, Site
from newsbeat.store import Hosts, Move


class MoveTracker:
    def __init__(self, context: RoundContext, hosts: Hosts | None) -> None:
        self._context, self.hosts = context, hosts

    @property
    def move(self) -> Move | None:
        return self.hosts.move if self.hosts else None

    @property
    def proved(self) -> Move | None:
        return move if (move := self.move) and is_proved(move) else None

    def has_left(self, url: str) -> bool:
        """Whether the site has left that host, or seems to have."""
        return self.move is not None and host_key(url) in self.move.former

    async def save(self, move: Move | None) -> None:
        context, hosts = self._context, self.hosts or Hosts()
        if move != hosts.move:
            self.hosts = replace(hosts, move=move)
            await context.hold_site()
            context.store.sites.put(replace(context.store.sites.get(context.site.name), hosts=self.hosts))

    async def suspect(self, left: str, origin: str, *, public_only: bool) -> None:
        await self.save(suspected(self.move, left, origin, self._context.window.now, public_only=public_only))

    async def note_found(self, old: str, new: str) -> None:
        """A story that was at the one address is at the other. If that is where the site went, this proves it."""
        if (move := self.move) and self.has_left(old) and is_at(move, new):
            same = path_and_query(old).rstrip("/") == path_and_query(new).rstrip("/")
            paths = replace(move, same_paths=move.same_paths or same, other_paths=move.other_paths or not same)
            await self.save(
                paths if is_proved(move) else replace(paths, proved=move.origin, next_sweep=self._context.window.now)
            )

    def owner_of(self, url: str, left: str) -> Site | None:
        """Another of the operator's sites that starts on that host, unless it came from the host `left` as well."""
        host, context = host_key(url), self._context
        if host in map(host_key, context.site.start):
            return None
        owners = [site for site in self._other_sites if host in map(host_key, site.start)]
        for hosts in (context.store.sites.get(site.name).hosts for site in owners):
            if hosts and hosts.move and left in hosts.move.former:
                return None
        return next(iter(owners), None)

    @cached_property
    def _other_sites(self) -> list[Site]:
        try:
            sites = Home(home).load_sites().sites if (home := self._context.services.home) else {}
        except SettingsError:
            return []
        return [site for name, site in sites.items() if name != self._context.site.name]
