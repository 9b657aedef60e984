"""The home folder: its settings, its site files and their scripts."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.sites._home import Home, Roster, by_site, existing_names, kind_of, name_clash, site_name, unknown_site
from newsbeat.sites._key_masking import Masks
from newsbeat.sites._site import Site
from newsbeat.sites._site_file import check as check_keys
from newsbeat.sites._site_file import checked_site_file as check_site_file
from newsbeat.sites._tagging import SiteTags
from newsbeat.sites.config._credentials import literal
from newsbeat.sites.config._endpoints import (
    BrokerAddress,
    Channel,
    Listening,
    is_loopback,
    read_listening,
    read_store,
    store_as_shown,
)
from newsbeat.sites.config._rules import LinkRules, rule_as_toml
from newsbeat.sites.config._tags import tag_key, tag_list, tags_in
from newsbeat.sites.config._values import closest, firings
from newsbeat.sites.editing._add_remove import (
    Added,
    SiteAdder,
    create_file,
    free_stem,
    move_file,
    remove_site,
    removed_files,
    site_from_web,
    starts_in,
)
from newsbeat.sites.editing._naming import is_usable_name, why_unusable
from newsbeat.sites.scripts._script import Script

if TYPE_CHECKING:
    from newsbeat.sites._audit import (
        audit_folder,
        audit_secrets,
        audit_settings,
        audit_sites,
        audit_space,
        exposed_store,
        is_stray,
    )
    from newsbeat.sites._reloading import FilePoller, LiveHome, stamp_of, stamps_in
    from newsbeat.sites.editing._edit_file import edit_file, edited, file_version, read_versioned
    from newsbeat.sites.editing._faulty_lines import FaultyLines, comment_out_faults, faulty_lines
    from newsbeat.sites.editing._field_rules import FieldRules, field_change, rule_from
    from newsbeat.sites.editing._rename import SiteRenamer
    from newsbeat.sites.editing._restore import removed_sites, restore_site
    from newsbeat.sites.editing._settings import (
        SettingValue,
        SiteSettings,
        WrongSettingsError,
        change_settings,
        read_settings,
    )
    from newsbeat.sites.editing._toml_edits import add_tags, replace_texts, set_paused, settings_without_store
    from newsbeat.sites.scripts._runner import ScriptRunner, ScriptTimeoutError
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_audit": "audit_folder audit_secrets audit_settings audit_sites audit_space exposed_store is_stray",
            "_reloading": "FilePoller LiveHome stamp_of stamps_in",
            "editing._edit_file": "edit_file edited file_version read_versioned",
            "editing._faulty_lines": "FaultyLines comment_out_faults faulty_lines",
            "editing._field_rules": "FieldRules field_change rule_from",
            "editing._rename": "SiteRenamer",
            "editing._restore": "removed_sites restore_site",
            "editing._settings": "SettingValue SiteSettings WrongSettingsError change_settings read_settings",
            "editing._toml_edits": "add_tags replace_texts set_paused settings_without_store",
            "scripts._runner": "ScriptRunner ScriptTimeoutError",
        },
    )

__all__ = [
    "Added",
    "BrokerAddress",
    "Channel",
    "FaultyLines",
    "FieldRules",
    "FilePoller",
    "Home",
    "LinkRules",
    "Listening",
    "LiveHome",
    "Masks",
    "Roster",
    "Script",
    "ScriptRunner",
    "ScriptTimeoutError",
    "SettingValue",
    "Site",
    "SiteAdder",
    "SiteRenamer",
    "SiteSettings",
    "SiteTags",
    "WrongSettingsError",
    "add_tags",
    "audit_folder",
    "audit_secrets",
    "audit_settings",
    "audit_sites",
    "audit_space",
    "by_site",
    "change_settings",
    "check_keys",
    "check_site_file",
    "closest",
    "comment_out_faults",
    "create_file",
    "edit_file",
    "edited",
    "existing_names",
    "exposed_store",
    "faulty_lines",
    "field_change",
    "file_version",
    "firings",
    "free_stem",
    "is_loopback",
    "is_stray",
    "is_usable_name",
    "kind_of",
    "literal",
    "move_file",
    "name_clash",
    "read_listening",
    "read_settings",
    "read_store",
    "read_versioned",
    "remove_site",
    "removed_files",
    "removed_sites",
    "replace_texts",
    "restore_site",
    "rule_as_toml",
    "rule_from",
    "set_paused",
    "settings_without_store",
    "site_from_web",
    "site_name",
    "stamp_of",
    "stamps_in",
    "starts_in",
    "store_as_shown",
    "tag_key",
    "tag_list",
    "tags_in",
    "unknown_site",
    "why_unusable",
]
