"""Which worker gets a turn."""

from collections.abc import Collection, Iterable, Mapping
from hashlib import blake2b

from newsbeat.service.cluster._crew import Member
from newsbeat.sites import Site
from newsbeat.urls.addresses import host_of

_SLACK = 1.25  # times its fair part, up to which a worker gets the sites that are usually its own


class Placing:
    """A host keeps to one worker, which then has its robots.txt, cookies and pace at hand.

    `given` has the sites that were sent to each worker, which its report may not show yet. `doubted` are the ids of
    workers that let a task lie.
    """

    def __init__(self, members: Iterable[Member], given: Mapping[str, set[str]], doubted: Collection[str]) -> None:
        self._members, self._doubted = [each for each in members if each.is_ready], doubted
        hands = {each.record.id: {*each.record.turns, *given.get(each.record.id, ())} for each in self._members}
        self._holders = {site: each for each in self._members for site in hands[each.record.id]}
        self._loads = {key: len(sites) for key, sites in hands.items()}
        self.capacity = sum(each.record.capacity for each in self._members)

    @property
    def has_room(self) -> bool:
        return any(map(self._has_room, self._members))

    def anyone_can_collect(self, site: str) -> bool:
        return any(each.can_collect(site) for each in self._members)

    def place(self, site: Site, *, same_rules_only: bool) -> Member | None:
        """None if no worker that could take it has room."""
        name = site.name
        if (holder := self._holders.get(name)) and holder.can_collect(name) and holder.record.id not in self._doubted:
            return holder  # another would only wait for its lease
        able = [each for each in self._members if each.can_collect(name) and self._has_room(each)]
        able = [each for each in able if each.record.id not in self._doubted] or able
        able = [each for each in able if name not in each.differences] or ([] if same_rules_only else able)
        if not able:
            return None
        fullness = (sum(self._loads[each.record.id] for each in able) + 1) / sum(each.record.capacity for each in able)
        light = (each for each in able if self._loads[each.record.id] < _SLACK * fullness * each.record.capacity)
        host = host_of(site.start[0])
        chosen = max(light, key=lambda each: blake2b(f"{host} {each.record.name}".encode(), digest_size=8).digest())
        self._loads[chosen.record.id] += 1
        return chosen

    def _has_room(self, member: Member) -> bool:
        return self._loads[member.record.id] < member.record.capacity
