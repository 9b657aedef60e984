"""The home folder: its settings, its site files and their scripts."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.sites._adding import Added, SiteAdder
from newsbeat.sites._broker_address import BrokerAddress
from newsbeat.sites._channels import Channel
from newsbeat.sites._cron import firings
from newsbeat.sites._field_rules import rule_as_toml
from newsbeat.sites._home import Home, Roster, unknown_site
from newsbeat.sites._layout import site_name
from newsbeat.sites._link_rules import LinkRules
from newsbeat.sites._listening import Listening, is_loopback, read_listening
from newsbeat.sites._masks import Masks
from newsbeat.sites._script import Script
from newsbeat.sites._script_child import ScriptTimeoutError
from newsbeat.sites._script_runner import ScriptRunner
from newsbeat.sites._site import Site
from newsbeat.sites._store_address import read_store, store_as_shown

if TYPE_CHECKING:
    from newsbeat.sites._audit import audit_folder, audit_settings, audit_sites, audit_space
    from newsbeat.sites._detaching import settings_without_store
    from newsbeat.sites._exposure import exposed_store
    from newsbeat.sites._live import LiveHome
    from newsbeat.sites._pausing import set_paused
    from newsbeat.sites._removing import remove_site
    from newsbeat.sites._trial import Given, Trial
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_audit": "audit_folder audit_settings audit_sites audit_space",
            "_exposure": "exposed_store",
            "_live": "LiveHome",
            "_trial": "Given Trial",
            "_detaching": "settings_without_store",
            "_pausing": "set_paused",
            "_removing": "remove_site",
        },
    )

__all__ = [
    "Added",
    "BrokerAddress",
    "Channel",
    "Given",
    "Home",
    "LinkRules",
    "Listening",
    "LiveHome",
    "Masks",
    "Roster",
    "Script",
    "ScriptRunner",
    "ScriptTimeoutError",
    "Site",
    "SiteAdder",
    "Trial",
    "audit_folder",
    "audit_settings",
    "audit_sites",
    "audit_space",
    "exposed_store",
    "firings",
    "is_loopback",
    "read_listening",
    "read_store",
    "remove_site",
    "rule_as_toml",
    "set_paused",
    "settings_without_store",
    "site_name",
    "store_as_shown",
    "unknown_site",
]
