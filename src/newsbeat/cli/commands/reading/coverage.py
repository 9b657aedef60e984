"""`coverage`: counts the matches of one query or several, over time or by site, tag, language, author or topic."""

import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence

from newsbeat import archive
from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.cli.commands.reading.output import Output
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.terminal import complain, counted
from newsbeat.coverage.counting import count_coverage
from newsbeat.coverage.report import PERIODS, Coverage
from newsbeat.errors import UsageError
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.sites import Masks

_SHOWN = 30  # keys in a chart, unless they are periods
_JOINS_WORDS = re.compile(r"AND|OR|NOT|NEAR(?:/\d+)?|&&?|\|\|?|\([^\s)]*|[^\s(]*\)|-\S+")


def run(arguments: Namespace) -> int:
    home, now = home_for_reading(arguments), Clock().now()
    form = _format_for(output := Output(arguments.output, home), arguments.format)
    delimiter = output.delimiter(arguments.delimiter, form)
    _check_apart(arguments.query)
    for explanation in filter(None, [explained(parse(query)) for query in arguments.query]):
        complain(explanation)
    with store_of(home, masks=(masks := Masks(home, roster := home.load_sites()))) as store:
        options = archive.SearchOptions.named(vars(arguments))
        filters = options.filters(home, store, now, tell=complain, roster=roster)
        coverage = count_coverage(arguments.query, arguments.by, filters, store, roster, now, masks.aliases)
        is_empty = not store.articles.count()
    _show(coverage, arguments, output, form, delimiter)
    if is_empty:
        complain(f"Nothing has been collected in {home.path} yet. Begin with: newsbeat collect https://example.org/")
    elif not coverage.total:
        complain("No article passes these filters.")
    if form != "chart" and "failing" not in coverage.columns and any(each.since for each in coverage.shared):
        complain("Stories may be missing, as not every site was collected on every day. See which with: --by site")
    if arguments.by == "tag" and [row.key for row in coverage] == [None] * len(coverage):
        complain("None of these sites has a tag. To give one: newsbeat add SITE --tag NAME")
    return 0


def _format_for(output: Output, given: str | None) -> str:
    if output.is_folder:
        raise UsageError(f"{output.path} is a folder. Name a file, such as coverage.csv.")
    form = given or output.format_by_name(archive.COVERAGE_FORMATS) or ("jsonl" if output.path else "chart")
    if form == "chart" and output.path:
        raise UsageError("The chart goes to standard output. To keep it: newsbeat coverage ... > chart.txt")
    output.check_takes(form, "coverage")
    return form


def _check_apart(queries: Sequence[str]) -> None:
    """`search` joins its arguments into one query, so a user may have meant that here too."""
    if len(queries) < 2:
        return
    as_one = f"For one query, put quotes around it: newsbeat coverage {shlex.quote(' '.join(queries))}"
    if part := next(filter(_JOINS_WORDS.fullmatch, queries), None):
        alone = f" To compare what lacks that word, write: {shlex.quote(f'NOT {part[1:]}')}" * part.startswith("-")
        raise UsageError(f'Each argument is a query of its own, and "{part}" looks like a part of one. {as_one}{alone}')
    if all(len(query.split()) == 1 for query in queries):
        complain(f"Comparing {len(queries)} queries. {as_one}")
    else:
        complain(f"Comparing {len(queries)} queries: {', '.join(map(shlex.quote, queries))}.")


def _show(coverage: Coverage, arguments: Namespace, output: Output, form: str, delimiter: str) -> None:
    by, queries = coverage.by, len(coverage.matches)
    usual = _SHOWN if form == "chart" and by not in PERIODS else 0
    size = queries * (usual if arguments.limit is None else arguments.limit) or len(coverage)
    shown = replace(coverage, rows=coverage.rows[-size:] if by in PERIODS else coverage.rows[:size])
    if form != "chart":
        _write(shown, output, form, delimiter)
    elif shown.rows:
        from newsbeat.cli.commands.reading.coverage_chart import say_chart

        say_chart(shown, by_share=arguments.share)
    if left := (len(coverage) - len(shown)) // queries:
        sys.stdout.flush()
        which = counted(left, f"{'earlier' if by in PERIODS else 'more'} {by}")
        complain(f"Not shown: {which}. See all with --limit 0.")


def _write(coverage: Coverage, output: Output, form: str, delimiter: str) -> None:
    with output.opened() as stream:
        for note in archive.write_coverage(coverage, form, delimiter, stream, output.scratch):
            complain(note)
    if output.path:
        complain(f"Wrote {counted(len(coverage), 'row')} to {output.path}.")
