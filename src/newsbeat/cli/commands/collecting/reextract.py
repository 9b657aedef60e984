"""`reextract`: applies today's rules to the stored pages, here or on the workers."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from itertools import count

from newsbeat._clock import Clock
from newsbeat._days import widest_days
from newsbeat.cli.alerting import as_notice
from newsbeat.cli.commands.collecting.process_setup import run_until_stopped, tune_process
from newsbeat.cli.opening import home_for_writing, store_of
from newsbeat.cli.site_names import tagged_sites
from newsbeat.cli.terminal import FAILED, WRONG_USAGE, as_text, complain, counted, say, say_table
from newsbeat.health import imported_sites
from newsbeat.records import EXTRACTED
from newsbeat.reextract.archive_job import ArchiveJob
from newsbeat.reextract.changes import KINDS, Example
from newsbeat.reextract.site_job import Reextraction, Selection
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.reextracting import run_archive_job
from newsbeat.sites import unknown_site

_MOST_EXAMPLES = 3  # for each field and kind
_WIDEST = 70  # characters of a value


def run(arguments: Namespace) -> int:
    home = home_for_writing(arguments)
    roster, status = home.load_sites(), 0
    selection = Selection(
        arguments.outdated, *widest_days(arguments.since, arguments.until, Clock().now(), "--", complain)
    )
    chosen = {*arguments.site, *tagged_sites(arguments, home, roster)}
    tune_process()
    with store_of(home) as store:
        imported = imported_sites(roster, store, store.articles.count())
        roster.sites.update((name, home.site_without_file(name)) for name in imported)
        if unknown := sorted(chosen.difference(roster.names)):
            raise unknown_site(unknown[0], roster.names)
        stored = store.articles.count()
        names = sorted(chosen or {*stored, *roster.broken})
        for name in names:
            if name in roster.broken:
                complain(roster.broken[name])
                status = WRONG_USAGE
            elif name not in roster.sites:
                complain(f"{name} has no site file, so its {counted(stored[name], 'article')} stay as they are.")
        sites = [roster.sites[name] for name in names if name in roster.sites]
        total = sum(stored.get(site.name, 0) for site in sites)
        clock = clock_of(home, store)
        job = ArchiveJob(
            store, selection, clock, complain, dry_run=arguments.dry_run, on_article=_progress_counter(total)
        )
        if stopped := run_until_stopped(run_archive_job(job, sites, home, store, clock, complain, arguments.jobs)):
            complain("Stopped. To go on from here: newsbeat reextract --outdated")
            return stopped
    _report(job.results, dry_run=arguments.dry_run)
    for message in job.messages:
        complain(as_notice(message))
    return status or FAILED * any(result.unreadable or result.unscripted for result in job.results.values())


def _progress_counter(total: int) -> Callable[[], None]:
    done = count(1)

    def tick() -> None:
        if (number := next(done)) % 50 == 0 and sys.stderr.isatty():
            print(f"{number:,}/{total:,}\x1b[K", end="\r", file=sys.stderr, flush=True)

    return tick


def _report(results: dict[str, Reextraction], *, dry_run: bool) -> None:
    read, changed = sum(each.read for each in results.values()), sum(e.changes.articles for e in results.values())
    verb = "would change" if dry_run else "changed"
    say(f"Read {counted(read, 'stored page')}. {counted(changed, 'article')} {verb}.")
    if pruned := sum(each.pruned for each in results.values()):
        say(f"Passed over {counted(pruned, 'pruned page')}, whose records stay as they are.")
    fields = sum((result.changes.fields for result in results.values()), Counter[tuple[str, str]]())
    rows: list[list[str | int]] = [[name, *(fields[name, kind] for kind in KINDS)] for name in EXTRACTED]
    if fields:
        say_table([["field", *KINDS], *(row for row in rows if any(row[1:]))])
    if dry_run:
        _say_examples([example for result in results.values() for example in result.changes.examples])
    sys.stdout.flush()
    for name, result in results.items():
        for field, misses in result.rule_misses.items():
            complain(f'{name}: its "{field}" rule matched nothing in {misses:,} of {result.read:,} stories.')
        for note in result.notes:
            complain(f"{name}: {note}")
        if result.unscripted:
            complain(f"{name}: {counted(result.unscripted, 'article')} left unchanged, because its script failed.")
        if result.unreadable:
            pages = counted(len(result.unreadable), "stored page")
            complain(f"{name}: {pages} could not be read, such as that of {result.unreadable[0]}.")


def _say_examples(examples: list[Example]) -> None:
    for name in EXTRACTED:
        for kind in KINDS:
            if chosen := [each for each in examples if (each.field, each.kind) == (name, kind)][:_MOST_EXAMPLES]:
                say(f"\n{name} {kind}:")
            for each in chosen:
                before, after = _where_they_differ(*(as_text(value or "") for value in (each.before, each.after)))
                lines = [f"{sign} {text}" for sign, text in (("-", before), ("+", after)) if text]
                say(f"  {each.article[:8]}  " + f"\n{'':12}".join(lines))


def _where_they_differ(before: str, after: str) -> list[str]:
    texts = [" ".join(text.split()) for text in (before, after)]
    same = next((at for at, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    start = max(same - _WIDEST // 4, 0) if same > _WIDEST // 2 else 0
    return ["…" * bool(start) + text[start : start + _WIDEST] + "…" * (len(text) > start + _WIDEST) for text in texts]
