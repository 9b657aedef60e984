"""`status`: shows how each site, worker and watch is doing."""

import shlex
from argparse import Namespace
from collections import Counter
from datetime import datetime
from typing import Any

from newsbeat._clock import Clock
from newsbeat.cli.opening import home_for_reading, no_sites, store_of
from newsbeat.cli.site_names import SiteFinder, tagged_sites
from newsbeat.cli.terminal import advise, complain, counted, say, say_json, say_table
from newsbeat.health import WORST_FIRST, Report, faults_of, imported_sites, site_report
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.runtime.watch_marker import may_have_watches
from newsbeat.sites import Home, Roster
from newsbeat.store import Store
from newsbeat.text.lists import abridged

_SPANS = ((86400, "day"), (3600, "hour"), (60, "minute"))

_MOST_NAMED = 8
_DIFFERENCES = {"other": "other rules for", "lacking": "no usable file for", "extra": "files that are not here:"}


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    roster = home.load_sites()
    faults = faults_of(home.path, roster.broken, home.settings_problem, Clock().now())
    with store_of(home) as store:
        articles, finder = store.articles.count(), SiteFinder(home)
        imported = imported_sites(roster, store, articles)
        names = [each if each in imported else finder.name_of(each) for each in arguments.sites]
        names = list(dict.fromkeys([*names, *tagged_sites(arguments, home, roster)])) or [*roster.names, *imported]
        for name in names:
            if name in roster.broken:
                complain(roster.broken[name])
        reports = [
            site_report(name, roster, faults, store, articles.get(name, 0)) for name in store.sites.reading_ahead(names)
        ]
        workers, now = _workers_report(home, roster, store), clock_of(home, store).now()
        watches = _watches_report(home, roster, store, now)
    if arguments.json:
        say_json({"home": str(home.path), "sites": reports, **workers, **watches}, indent=2)
    elif not reports:
        complain("\n".join([no_sites(home), *faults.of_all_sites]))
    elif arguments.sites:
        for report in reports:
            _say_in_full(report, now)
    else:
        _say_overview(reports, faults.of_all_sites, now)
    if not arguments.json and not arguments.sites:
        _say_workers(workers, now)
        _say_watches(watches)
    return 0


def _say_overview(reports: list[Report], shared: list[str], now: datetime) -> None:
    rows: list[list[str | int]] = [["site", "state", "articles", "new", "waiting", "whole", "last round", "next"]]
    rows[0] += ["tags"] * (tagged := any(report["tags"] for report in reports))
    reports = sorted(reports, key=lambda report: WORST_FIRST.index(report["state"]))
    for report in reports:
        last = report["last_round"] or {"stored": 0, "ended": None}
        rows.append(
            [
                report["name"],
                "imported" if report["only_imported"] else report["state"],
                report["articles"],
                last["stored"],
                report["waiting"],
                _whole(report["completeness"]),
                _ago(last["ended"], now),
                _next(report, now),
                *[", ".join(report["tags"])] * tagged,
            ]
        )
    say_table(rows)
    if losing := next(
        (each["name"] for each in reports if each["completeness"] and each["completeness"]["lost"]), None
    ):
        advise(f"\nTo see which stories were lost, and why: newsbeat why --site {shlex.quote(losing)}")
    for fault in shared:
        advise(f"\n{fault}")
    for report in reports:
        if problems := [each for each in _problems(report) if each not in shared]:
            advise(f"\n{report['name']}: " + "\n  ".join(problems))


def _say_in_full(report: Report, now: datetime) -> None:
    last = report["last_round"]
    articles, waiting = counted(report["articles"], "article"), counted(report["waiting"], "link")
    if report["only_imported"]:
        advise(f"{report['name']}: {articles}, imported. It is not collected. To collect it: newsbeat collect URL")
        return
    say(f"{report['name']}: {report['state']}, {articles}, {waiting} waiting")
    for line in [*(f"starts at {url}" for url in report["start"]), *_problems(report)]:
        advise(f"  {line}")
    if report["tags"]:
        say(f"  tags: {', '.join(report['tags'])}")
    for each in report["accepted"]:
        say(f"  accepted on {each['at'][:10]}: {each['text']}")
    if report["browser"]:
        say(f"  its {' and '.join(report['browser'])} are rendered in the browser")
    if last:
        say(f"  last round {_ago(last['ended'], now)}, with {last['stored']:,} new")
    say(f"  next round: {_next(report, now)}")
    if counts := report["completeness"]:
        listed = counted(counts["listed"], "story", "stories")
        say(
            f"  listed in the last {counts['days']} days: {listed}"
            + f", of which {_states(counts)}" * bool(counts["listed"])
        )
        if counts["whole"] < counts["listed"] and not any("why --site" in line for line in report["advice"]):
            advise(f"  See which, and why: newsbeat why --site {shlex.quote(report['name'])}")
    tallies = {
        "skipped in that round": last["skipped"] if last else {},
        "to be tried again": report["retrying"],
        "fetched, and dropped for good": report["dropped"],
    }
    for heading, counts in tallies.items():
        if counts:
            say(f"  {heading}:")
            for reason, number in sorted(counts.items(), key=lambda each: -each[1]):
                say(f"  {number:>7,}  {reason.replace('_', ' ')}")


def _whole(counts: Report | None) -> str:
    """Of the stories that were listed lately."""
    if not (counts and counts["listed"]):
        return "-"
    others = (f", {counts[state]:,} {state}" for state in ("partial", "lost") if counts[state])
    return f"{counts['whole']:,} of {counts['listed']:,}{''.join(others)}"


def _states(counts: Report) -> str:
    walled = f" ({counts['paywalled']:,} paywalled)" * bool(counts["paywalled"])
    return "{whole:,} whole, {partial:,} partial{}, {waiting:,} waiting, {lost:,} lost".format(walled, **counts)


def _problems(report: Report) -> list[str]:
    errors = [report["error"] if report["start"] else "its file does not load."] if report["error"] else []
    if any(report["error"] and report["error"].rstrip(".") in line for line in report["advice"]):
        errors = []
    notes = report["last_round"]["notes"] if report["last_round"] else []
    return [*errors, *report["advice"], *(note for note in notes if not note.endswith(tuple(report["advice"])))]


def _ago(iso: str | None, now: datetime) -> str:
    if iso is None:
        return "none yet"
    span = _span((now - datetime.fromisoformat(iso)).total_seconds())
    return f"{span} ago" if span else "just now"


def _next(report: Report, now: datetime) -> str:
    if report["paused"] or not report["start"]:
        return "paused" if report["paused"] else "-"
    seconds = (datetime.fromisoformat(report["next_round"]) - now).total_seconds() if report["next_round"] else 0
    return f"in {_span(seconds) or 'under a minute'}" if seconds > 0 else "due"


def _span(seconds: float) -> str:
    return next((counted(int(seconds // span), unit) for span, unit in _SPANS if seconds >= span), "")


def _workers_report(home: Home, roster: Roster, store: Store) -> dict[str, Any]:
    """Nothing, unless a broker is set."""
    if not home.has_broker:
        return {}
    from newsbeat.service import cluster

    return cluster.workers_report(home, roster, store, clock_of(home, store))


def _say_workers(report: dict[str, Any], now: datetime) -> None:
    if workers := report.get("workers", []):
        rows: list[list[str | int]] = [["worker", "state", "rounds", "last seen", "release", "rules"]]
        for each in workers:
            rules = "differ" if each["rules_differ"] else "same"
            rows.append(
                [each["name"], each["state"], each["rounds"], _ago(each["last_seen"], now), each["release"], rules]
            )
        say()
        say_table(rows)
    for each in workers:
        if each["rules_differ"] and each["state"] != "lost":
            say(
                f"\n{each['name']} has "
                + "; ".join(
                    f"{_DIFFERENCES[how]} {abridged(names, _MOST_NAMED)}" for how, names in each["rules_differ"].items()
                )
                + "."
            )
    if problem := report.get("workers_problem"):
        advise(f"\n{problem}")


def _watches_report(home: Home, roster: Roster, store: Store, now: datetime) -> dict[str, Any]:
    """Nothing, in a home without watches."""
    if not may_have_watches(home.path):
        return {}
    from newsbeat.watches.files import load_watches
    from newsbeat.watches.report import watch_reports

    watches = load_watches(home)
    return {"watches": watch_reports(watches, roster, store, now), "watches_problem": watches.folder_problem}


def _say_watches(report: dict[str, Any]) -> None:
    if watches := report.get("watches"):
        from newsbeat.cli.commands.watching.list import problems_of

        states = Counter(each["state"] for each in watches if each["state"] != "active")
        ill = "".join(f", {number:,} {state}" for state, number in states.items())
        advise(f"\n{counted(len(watches), 'watch', 'watches')}{ill}. See: newsbeat watch list")
        for line in (line for each in watches for line in problems_of(each)):
            advise(line)
    if problem := report.get("watches_problem"):
        advise(f"\n{problem}")
