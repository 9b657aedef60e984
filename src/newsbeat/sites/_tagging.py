"""Chooses sites by their tags."""

from collections.abc import Callable, Iterable, Mapping

from newsbeat.errors import UsageError
from newsbeat.sites._home import Roster
from newsbeat.sites._site import Site
from newsbeat.sites.config._tags import tag_key, tags_in
from newsbeat.sites.config._values import closest
from newsbeat.text.lists import abridged
from newsbeat.urls.addresses import redact

_MOST_NAMED = 12


class SiteTags:
    """The tags of a home. In a roster, a site whose file does not load has those that can still be read in it."""

    def __init__(self, sites: Roster | Mapping[str, Site], shown: Callable[[str], str] = str) -> None:
        """`shown` gives a site's name as messages may have it."""
        self._shown = shown
        self._roster = sites if isinstance(sites, Roster) else Roster(dict(sites), {})
        self._spellings = {key: spelling for key, (spelling, _) in self._roster.tagged.items()}
        self._sites = {key: names for key, (_, names) in self._roster.tagged.items()}

    @property
    def by_tag(self) -> dict[str, tuple[str, ...]]:
        """The names of the sites of each tag, in the order of the alphabet."""
        return {self._spellings[key]: tuple(self._sites[key]) for key in sorted(self._sites)}

    def sites_with(self, tags: Iterable[str]) -> tuple[str, ...]:
        """Those with any of them. A tag that no site has adds none."""
        return tuple(sorted({name for key in self._keys(tags) for name in self._sites.get(key, ())}))

    def chosen(self, tags: Iterable[str], tell: Callable[[str], None] = lambda note: None) -> tuple[str, ...]:
        """As `sites_with`, but raises UsageError for a tag that no site has, and tells of sites that may be missing."""
        keys = self._keys(tags)
        for key, given in keys.items():
            if key not in self._sites:
                raise UsageError(f'No site has the tag "{redact(given)}". {self._advice(given)}')
        for doubt in self.doubts(sites := self.sites_with(keys)):
            tell(doubt)
        return sites

    def doubts(self, chosen: Iterable[str]) -> list[str]:
        """What to tell whoever chose sites by a tag: a file that does not load may have been meant to give it."""
        if not (left_out := sorted(map(self._shown, self._roster.broken.keys() - set(chosen)))):
            return []
        names = abridged(left_out, _MOST_NAMED)
        whose = f"The file of {names} does" if len(left_out) == 1 else f"The files of {names} do"
        return [f"{whose} not load. Only the tags that can still be read there count. See: newsbeat list"]

    def _keys(self, tags: Iterable[str]) -> dict[str, str]:
        """With each as it was given. A text with commas is several tags, unless a site has it as one."""
        keys: dict[str, str] = {}
        for given in tags:
            try:
                parts = () if tag_key(given) in self._sites else tags_in(given)
            except ValueError:
                parts = ()
            keys |= {tag_key(part): part for part in (parts if len(parts) > 1 else [given])}
        return keys

    def _advice(self, given: str) -> str:
        known = sorted(self._spellings.values())
        if near := closest(given, known):
            advice = f'Did you mean "{near}"?'
        elif given in self._roster.names:
            advice = "That is the name of a site."
        else:
            advice = (
                f"The tags are {abridged(known, _MOST_NAMED)}."
                if known
                else "To give one: newsbeat add SITE --tag NAME"
            )
        return "\n".join([advice, *self.doubts(())])
