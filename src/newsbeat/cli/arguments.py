"""The commands and their flags."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from newsbeat._version import __version__
from newsbeat.cli import flags
from newsbeat.cli.parsing import Parser, StoreOnce

_ABOUT = "Keeps every story of a news site as a clean record."
_FIRST_STEP = "Begin with: newsbeat collect https://example.org/"
_HOME = "the folder with the settings, site files and store (default: $NEWSBEAT_HOME, else your data folder)"
_LISTEN = "HOST:PORT or PORT (default: $NEWSBEAT_LISTEN, else the setting, else 127.0.0.1:8477)"
_ARTICLE = "its id, the beginning of its id, or its address"
_QUERY = (
    'words, "a phrase", prefix*, {EXACT}, -unwanted, (one OR other), a NEAR/5 b, title:word, all within single quotes; '
    "with none, the newest are listed"
)
_SITE_COMMANDS = {
    "pause": "collect a site no more until it is resumed",
    "resume": "collect a paused site again",
    "remove": "take a site's files away, and keep its articles",
}


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(prog="newsbeat", description=_ABOUT, epilog=_FIRST_STEP, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"newsbeat {__version__}")
    parser.add_argument("--home", metavar="DIR", help=_HOME)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    command = partial(_add_command, commands)

    collect = command("collect", "fetch the new stories of some sites, or of all")
    collect.add_argument(
        "sites", nargs="*", metavar="URL", help="an address, which is added as a site, or a site's name"
    )
    flags.add_tag_flag(collect, "the sites with this tag that are not paused")
    collect.add_argument("--since", metavar="DATE", help="fill in the archive back to this day, such as 2026-01-31")

    command("run", "collect every site on its schedule and serve the dashboard, until stopped").add_argument(
        "--listen", metavar="ADDRESS", help=f"{_LISTEN}; or off"
    )
    command("serve", "serve the dashboard and the API, and collect nothing").add_argument(
        "--listen", metavar="ADDRESS", help=_LISTEN
    )

    opening = command("open", "sign a browser in to the running dashboard, as its owner")
    opening.add_argument("--url", help="the dashboard's address as the browser reaches it, such as through a proxy")
    opening.add_argument("--no-browser", action="store_true", help="only print the link")

    worker = command("worker", "take rounds from the broker, until stopped")
    worker.add_argument("--name", help="as status shows it (default: the machine's name and the process id)")
    worker.add_argument(
        "--rounds", metavar="N", type=flags.at_least(1), default=400, help="in flight at most (default: 400)"
    )

    add = command("add", "write a site file for each address, and make no request")
    add.add_argument("urls", nargs="*", metavar="URL", help="a front page, a section, a feed or a sitemap")
    add.add_argument("--name", help="the site's name (default: made from the address)")
    flags.add_tag_flag(add, "give them this tag, also those that are there already, for which a name will do")
    lists = "OPML, .xlsx, CSV or a list; - for standard input; may be repeated"
    add.add_argument("--from", dest="lists", metavar="FILE", action="append", default=[], help=lists)

    listing = command("list", "print the sites")
    flags.add_tag_flag(listing, "only those with this tag")
    listing.add_argument("--json", action="store_true", help="print one object a line")
    for name, purpose in _SITE_COMMANDS.items():
        editing = command(name, purpose)
        editing.add_argument("sites", nargs="*", metavar="SITE", help="a site's name or address")
        flags.add_tag_flag(editing)

    rename = command("rename", "give a site another name, and keep its articles and state")
    rename.add_argument("old", metavar="OLD", help="its name, as status shows it")
    rename.add_argument("new", metavar="NEW", help="letters, digits, dots and hyphens")
    rename.add_argument("--join", action="store_true", help="join OLD, which has no file, to NEW even if they differ")

    status = command("status", "show how each site is doing")
    status.add_argument("sites", nargs="*", metavar="SITE", help="show these in full, with why addresses were skipped")
    flags.add_tag_flag(status, "only the sites with this tag")
    status.add_argument("--json", action="store_true", help="print one JSON object")

    accept = command("accept", "end a trouble that you have judged, and change no article")
    accept.add_argument("site", nargs="?", metavar="SITE", help="a site's name or address")
    accept.add_argument(
        "field",
        nargs="?",
        metavar="FIELD",
        help="title, authors, published, topics or body (default: all troubles)",
    )
    flags.add_tag_flag(accept, "in place of SITE, the sites with this tag")

    why = command("why", "say what came of an address, and make no request")
    why.add_argument("url", nargs="?", metavar="URL", help="any address, in any of its spellings")
    flags.add_site_flags(why, "answer for each story that this site showed lately and that is not whole")
    why.add_argument("--json", action="store_true", help="print one object a line")

    alerts = command("alerts", "list the latest alerts, or try the channels")
    alerts.add_argument("action", nargs="?", choices=["test"], help="send a test message to each channel")
    flags.add_site_flags(alerts)
    alerts.add_argument("--limit", metavar="N", type=flags.at_least(1), default=20, help="default: 20")
    alerts.add_argument("--json", action="store_true", help="print one object a line")

    search = command("search", "find articles by their words, best first")
    search.add_argument("query", nargs="*", metavar="QUERY", help=_QUERY)
    flags.add_filter_flags(search)
    search.add_argument("--collapse", action="store_true", help=flags.COLLAPSE)
    search.add_argument("--newest", action="store_true", help="the newest first")
    search.add_argument(
        "--limit", metavar="N", type=flags.at_least(0), help="0 for all (default: 20, or all with --json)"
    )
    search.add_argument("--json", action="store_true", help="print one record a line")

    flags.add_coverage_flags(command("coverage", "count the stories on a subject over time, or by site, tag and more"))

    _add_watch_actions(command("watch", "keep saved searches that tell you of each new match"))

    copy = command("copy", "copy the whole store into another; it may be repeated")
    copy.add_argument("--to", metavar="ADDRESS", required=True, help="mongodb://host/database or sqlite:///name.db")

    doctor = command("doctor", "check the settings, the sites and the store, and change nothing")
    doctor.add_argument("--full", action="store_true", help="read every record and page, and check the search index")
    doctor.add_argument("--json", action="store_true", help="print one JSON object")

    salvage = command("salvage", "save what can be read of a damaged SQLite store into a new one")
    salvage.add_argument("--to", metavar="FILE", help="default: salvaged.db, beside the store")

    show = command("show", "print one article")
    show.add_argument("id", metavar="ID", help=_ARTICLE)
    show.add_argument("--revision", metavar="N", type=flags.at_least(1), help="an earlier one (default: the latest)")
    form = show.add_mutually_exclusive_group()
    form.add_argument("--html", action="store_true", help="print its stored slim page")
    form.add_argument("--json", action="store_true", help="print its record")
    form.add_argument("--markdown", action="store_true", help="print it as Markdown")

    history = command("history", "show how a story was edited, word by word")
    history.add_argument("id", metavar="ID", help=_ARTICLE)
    history.add_argument("--json", action="store_true", help="print the record of each revision, oldest first")

    flags.add_export_flags(command("export", "write articles as JSON Lines, CSV, Excel, Parquet or Markdown"))

    backup = command("backup", "copy the store, the settings, the sites and the watches, even while collecting")
    backup.add_argument("path", metavar="PATH", help="a new folder, which is then a home of its own")

    flags.add_prune_flags(command("prune", "drop old pages or old articles"))

    reextract = command("reextract", "apply today's rules to the stored pages, and make no request")
    flags.add_site_flags(reextract)
    reextract.add_argument(
        "--outdated", action="store_true", help="only articles that other rules or an older extractor made"
    )
    for name, side in (("--since", "later"), ("--until", "earlier")):
        purpose = f"only those published on this day or {side}"
        reextract.add_argument(name, metavar="DATE", action="append", default=[], help=purpose)
    reextract.add_argument(
        "--jobs",
        metavar="N",
        type=flags.at_least(1),
        help="read in N processes on this machine (default: on the workers, else one a core)",
    )
    reextract.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")

    rules = command("rules", "print the rules that repairs have learnt, as TOML to paste")
    rules.add_argument("site", nargs="?", metavar="SITE", help="only this site's")
    flags.add_tag_flag(rules, "only those of the sites with this tag")
    rules.add_argument("--undo", metavar="FIELD", help="take back this field's rule, and extract its stories again")

    flags.add_import_flags(command("import", "store the stories of WARC and WACZ files, saved pages and addresses"))
    flags.add_extract_flags(command("extract", "print one page's fields and where each came from; stores nothing"))
    flags.add_crawl_flags(command("crawl", "crawl any site politely, and write a record of each page"))

    words = list(sys.argv[1:] if argv is None else argv)
    if words and not words[0].startswith("-") and words[0] not in commands.choices:
        parser.error(_no_such_command(words[0], list(commands.choices)))
    arguments, unknown = parser.parse_known_args(parser.with_query_last(words))
    if unknown:
        asked = parser.asked(arguments)
        asked.error(f"unrecognized arguments: {' '.join(unknown)}\n{asked.advice_on(unknown[0])}".rstrip())
    if arguments.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return arguments


def _add_command(commands: "argparse._SubParsersAction[Any]", name: str, purpose: str) -> argparse.ArgumentParser:
    sub: argparse.ArgumentParser = commands.add_parser(
        name, help=purpose, description=purpose[0].upper() + purpose[1:] + ".", allow_abbrev=False
    )
    sub.add_argument("--home", metavar="DIR", default=argparse.SUPPRESS, help=_HOME)
    return sub


def _add_watch_actions(watch: argparse.ArgumentParser) -> None:
    action = partial(_add_command, watch.add_subparsers(dest="action", metavar="ACTION", title="actions"))
    watch.set_defaults(action="list", json=False)

    add = action("add", "write a watch's file; what is collected from then on is news to it")
    flag = add.add_argument
    flag("name", metavar="NAME", help="letters, digits, dots and hyphens")
    flag("query", nargs="*", metavar="QUERY", help="as for search, within single quotes")
    flag("--query", dest="query_flag", metavar="QUERY", action=StoreOnce, help="the same, as the file's key is named")
    flag("--notify", metavar="ADDRESS", action="append", default=[], help="an Apprise address; may be repeated")
    flag("--when", metavar="CRON", help="send a digest at these times, such as 07:00 or '0 7 * * 1' (default: at once)")
    flag("--timezone", metavar="ZONE", help="of --when, such as Europe/Paris (default: the collector's local time)")
    flag(
        "--webhook",
        metavar="URL",
        action=StoreOnce,
        help="post each new match's record here, as Standard Webhooks says",
    )
    flag("--secret", help="signs the webhook: whsec_..., or better '${VARIABLE}' (default: a new one, in the file)")
    flags.add_filter_flags(add)

    listing = action("list", "print the watches, what waits, and which channels fail")
    listing.add_argument("--json", action="store_true", help="print one object a line")
    action("remove", "take a watch's file away, and drop what it has not sent").add_argument(
        "names", nargs="+", metavar="NAME"
    )

    flag = action("test", "show what a watch would have matched lately, newest first").add_argument
    flag("name", metavar="NAME")
    flag("--send", action="store_true", help="also send a trial message to each channel, and to the webhook")
    flag("--limit", metavar="N", type=flags.at_least(0), help="0 for all (default: 20, or all with --json)")
    flag("--json", action="store_true", help="print one record a line")

    action("send", "send now what a watch's digest has gathered").add_argument("name", metavar="NAME")


def _no_such_command(word: str, names: list[str]) -> str:
    from difflib import get_close_matches

    if "." in word:
        return "a command must come first. To collect that site: newsbeat collect URL"
    near = get_close_matches(word, names, 1)
    return f'there is no command "{word}". ' + (
        f'Did you mean "{near[0]}"?' if near else f"There are {', '.join(names)}."
    )
