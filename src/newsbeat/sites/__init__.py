"""The home folder: its settings and its site files."""

from newsbeat.sites._adding import Added, SiteAdder
from newsbeat.sites._home import Home, Roster, unknown_site
from newsbeat.sites._pausing import set_paused
from newsbeat.sites._removing import remove_site
from newsbeat.sites._site import LinkRules, Site

__all__ = ["Added", "Home", "LinkRules", "Roster", "Site", "SiteAdder", "remove_site", "set_paused", "unknown_site"]
