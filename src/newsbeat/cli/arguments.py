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
_PURPOSES = {
    "collect": "fetch the new stories of some sites, or of all",
    "run": "collect every site on its schedule and serve the dashboard, until stopped",
    "serve": "serve the dashboard and the API, and collect nothing",
    "open": "sign a browser in to the running dashboard, as its owner",
    "worker": "take rounds from the broker, until stopped",
    "add": "write a site file for each address, and make no request",
    "list": "print the sites",
    "pause": "collect a site no more until it is resumed",
    "resume": "collect a paused site again",
    "remove": "take a site's files away, and keep its articles",
    "rename": "give a site another name, and keep its articles and state",
    "status": "show how each site is doing",
    "accept": "end a trouble that you have judged, and change no article",
    "why": "say what came of an address, and make no request",
    "alerts": "list the latest alerts, or try the channels",
    "search": "find articles by their words, best first",
    "coverage": "count the stories on a subject over time, or by site, tag and more",
    "watch": "keep saved searches that tell you of each new match",
    "copy": "copy the whole store into another; it may be repeated",
    "doctor": "check the settings, the sites and the store, and change nothing",
    "salvage": "save what can be read of a damaged SQLite store into a new one",
    "show": "print one article",
    "history": "show how a story was edited, word by word",
    "export": "write articles as JSON Lines, CSV, Excel, Parquet or Markdown",
    "backup": "copy the store, the settings, the sites and the watches, even while collecting",
    "prune": "drop old pages or old articles",
    "reextract": "apply today's rules to the stored pages, and make no request",
    "rules": "print the rules that repairs have learnt, as TOML to paste",
    "import": "store the stories of WARC and WACZ files, saved pages and addresses",
    "extract": "print one page's fields and where each came from; stores nothing",
    "crawl": "crawl any site politely, and write a record of each page",
}


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(prog="newsbeat", description=_ABOUT, epilog=_FIRST_STEP, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"newsbeat {__version__}")
    parser.add_argument("--home", metavar="DIR", help=_HOME)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    words = list(sys.argv[1:] if argv is None else argv)
    if words and not words[0].startswith("-") and words[0] not in _PURPOSES:
        parser.error(_no_such_command(words[0], list(_PURPOSES)))
    # To declare them all takes about 15 ms.
    for name in words[:1] if words and words[0] in _PURPOSES else _PURPOSES:
        _add_flags(name, _add_command(commands, name, _PURPOSES[name]))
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


def _add_flags(name: str, command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    match name:
        case "collect":
            flag("sites", nargs="*", metavar="URL", help="an address, which is added as a site, or a site's name")
            flags.add_tag_flag(command, "the sites with this tag that are not paused")
            flag("--since", metavar="DATE", help="fill in the archive back to this day, such as 2026-01-31")
        case "run":
            flag("--listen", metavar="ADDRESS", help=f"{_LISTEN}; or off")
        case "serve":
            flag("--listen", metavar="ADDRESS", help=_LISTEN)
        case "open":
            flag("--url", help="the dashboard's address as the browser reaches it, such as through a proxy")
            flag("--no-browser", action="store_true", help="only print the link")
        case "worker":
            flag("--name", help="as status shows it (default: the machine's name and the process id)")
            flag("--rounds", metavar="N", type=flags.at_least(1), default=400, help="in flight at most (default: 400)")
        case "add":
            flag("urls", nargs="*", metavar="URL", help="a front page, a section, a feed or a sitemap")
            flag("--name", help="the site's name (default: made from the address)")
            flags.add_tag_flag(
                command, "give them this tag, also those that are there already, for which a name will do"
            )
            lists = "OPML, .xlsx, CSV or a list; - for standard input; may be repeated"
            flag("--from", dest="lists", metavar="FILE", action="append", default=[], help=lists)
        case "list":
            flags.add_tag_flag(command, "only those with this tag")
            flag("--json", action="store_true", help="print one object a line")
        case "pause" | "resume" | "remove":
            flag("sites", nargs="*", metavar="SITE", help="a site's name or address")
            flags.add_tag_flag(command)
        case "rename":
            flag("old", metavar="OLD", help="its name, as status shows it")
            flag("new", metavar="NEW", help="letters, digits, dots and hyphens")
            flag("--join", action="store_true", help="join OLD, which has no file, to NEW even if they differ")
        case "status":
            flag("sites", nargs="*", metavar="SITE", help="show these in full, with why addresses were skipped")
            flags.add_tag_flag(command, "only the sites with this tag")
            flag("--json", action="store_true", help="print one JSON object")
        case "accept":
            flag("site", nargs="?", metavar="SITE", help="a site's name or address")
            flag(
                "field",
                nargs="?",
                metavar="FIELD",
                help="title, authors, published, topics or body (default: all troubles)",
            )
            flags.add_tag_flag(command, "in place of SITE, the sites with this tag")
        case "why":
            flag("url", nargs="?", metavar="URL", help="any address, in any of its spellings")
            flags.add_site_flags(command, "answer for each story that this site showed lately and that is not whole")
            flag("--json", action="store_true", help="print one object a line")
        case "alerts":
            flag("action", nargs="?", choices=["test"], help="send a test message to each channel")
            flags.add_site_flags(command)
            flag("--limit", metavar="N", type=flags.at_least(1), default=20, help="default: 20")
            flag("--json", action="store_true", help="print one object a line")
        case "search":
            flag("query", nargs="*", metavar="QUERY", help=_QUERY)
            flags.add_filter_flags(command)
            flag("--collapse", action="store_true", help=flags.COLLAPSE)
            flag("--newest", action="store_true", help="the newest first")
            flag("--limit", metavar="N", type=flags.at_least(0), help="0 for all (default: 20, or all with --json)")
            flag("--json", action="store_true", help="print one record a line")
        case "coverage":
            flags.add_coverage_flags(command)
        case "watch":
            _add_watch_actions(command)
        case "copy":
            flag("--to", metavar="ADDRESS", required=True, help="mongodb://host/database or sqlite:///name.db")
        case "doctor":
            flag("--full", action="store_true", help="read every record and page, and check the search index")
            flag("--json", action="store_true", help="print one JSON object")
        case "salvage":
            flag("--to", metavar="FILE", help="default: salvaged.db, beside the store")
        case "show":
            flag("id", metavar="ID", help=_ARTICLE)
            flag("--revision", metavar="N", type=flags.at_least(1), help="an earlier one (default: the latest)")
            form = command.add_mutually_exclusive_group()
            form.add_argument("--html", action="store_true", help="print its stored slim page")
            form.add_argument("--json", action="store_true", help="print its record")
            form.add_argument("--markdown", action="store_true", help="print it as Markdown")
        case "history":
            flag("id", metavar="ID", help=_ARTICLE)
            flag("--json", action="store_true", help="print the record of each revision, oldest first")
        case "export":
            flags.add_export_flags(command)
        case "backup":
            flag("path", metavar="PATH", help="a new folder, which is then a home of its own")
        case "prune":
            flags.add_prune_flags(command)
        case "reextract":
            flags.add_site_flags(command)
            flag("--outdated", action="store_true", help="only articles that other rules or an older extractor made")
            for bound, side in (("--since", "later"), ("--until", "earlier")):
                purpose = f"only those published on this day or {side}"
                flag(bound, metavar="DATE", action="append", default=[], help=purpose)
            flag(
                "--jobs",
                metavar="N",
                type=flags.at_least(1),
                help="read in N processes on this machine (default: on the workers, else one a core)",
            )
            flag("--dry-run", action="store_true", help="say what would change, and change nothing")
        case "rules":
            flag("site", nargs="?", metavar="SITE", help="only this site's")
            flags.add_tag_flag(command, "only those of the sites with this tag")
            flag("--undo", metavar="FIELD", help="take back this field's rule, and extract its stories again")
        case "import":
            flags.add_import_flags(command)
        case "extract":
            flags.add_extract_flags(command)
        case "crawl":
            flags.add_crawl_flags(command)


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
