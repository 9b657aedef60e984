"""`crawl`: the bare crawler, which writes a record of each page and needs no home folder."""

import logging
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from newsbeat.cli.commands.collecting.crawl_output import Output, format_of, open_output
from newsbeat.cli.commands.collecting.process_setup import run_until_stopped, tune_process
from newsbeat.cli.commands.collecting.progress import show_progress
from newsbeat.cli.terminal import FAILED, complain, counted
from newsbeat.crawl import (
    Context,
    Crawler,
    CrawlError,
    Credentials,
    Extender,
    Links,
    Options,
    Report,
    Response,
    browser_problem,
)
from newsbeat.errors import AddressError, UsageError
from newsbeat.text.sanitize import sanitize
from newsbeat.urls.addresses import origin_of, typed_with_userinfo

if TYPE_CHECKING:
    from rich.console import RenderableType

_NOTHING_MISSED = ("visited", "seen")


class _Recorder(Extender):
    def __init__(self, opener: Callable[[], Output], verbose: bool) -> None:
        self.output: Output | None = None
        self.crawler: Crawler
        self.latest = ""
        self.failed_seeds: list[str] = []
        self.write_error: OSError | UsageError | None = None
        self._opener, self._verbose = opener, verbose

    def start(self, seeds: Links) -> Links:
        """Only now is the state ours. A crawl that is refused must leave the output of the one that runs alone."""
        try:
            self.output = self._opener()
        except (OSError, UsageError) as error:
            self.write_error = error
            self.crawler.stop()
            return ()
        return seeds

    def visit(self, ctx: Context, page: Response) -> None:
        assert self.output is not None
        self.latest = ctx.url
        try:
            self.output.write(ctx, page)
        except OSError as error:
            self.write_error = error
            self.crawler.stop()
            raise  # so that the page stays in the frontier

    def disallowed(self, ctx: Context) -> None:
        if ctx.source_url is None:
            self.failed_seeds.append(f"{ctx.url}: robots.txt forbids it")

    def error(self, error: CrawlError) -> None:
        if self.write_error:
            return
        if error.ctx.source_url is None:
            self.failed_seeds.append(str(error))
        elif self._verbose:
            complain(str(error))


def run(arguments: Namespace) -> int:
    seeds = [_seed(text) for text in arguments.urls]
    options = _options(arguments, seeds)
    if options.browser != "never" and (problem := browser_problem()):
        raise UsageError(f"--browser cannot work: {problem}")
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    state = None if options.state_dir is None else Path(options.state_dir)
    resumed = state is not None and any(state.glob("*.db"))
    opener = partial(open_output, path, format_of(path), append=state is not None, resumed=resumed)
    recorder = _Recorder(opener, arguments.verbose)
    crawler = recorder.crawler = Crawler(recorder, options)
    logging.getLogger("newsbeat.crawl").addHandler(logging.NullHandler())
    tune_process()
    complete = False
    try:
        stopped = run_until_stopped(
            _with_progress(crawler, seeds, recorder, live=path is not None or not sys.stdout.isatty())
        )
        complete = not (stopped or recorder.write_error or recorder.failed_seeds)
    finally:
        if recorder.output is not None:
            recorder.output.close()
            if note := recorder.output.settle(complete=complete):
                complain(note)
    if recorder.write_error:
        raise recorder.write_error
    _report(crawler.status(), recorder, arguments.state)
    return stopped or FAILED * bool(recorder.failed_seeds)


def _seed(text: str) -> str:
    try:
        return typed_with_userinfo(text)
    except AddressError:
        if "@" not in text:
            raise
        raise UsageError(
            f'"...@{text.rpartition("@")[2]}" is not a web address. It should look like '
            "https://name:password@example.org/, with %2F, %3F and %23 for /, ? and # in the password."
        ) from None


def _options(arguments: Namespace, seeds: list[str]) -> Options:
    given = {
        "crawl_delay": arguments.delay,
        "state_dir": Path(arguments.state).expanduser() if arguments.state else None,
        "max_visits": arguments.max_pages,
        "max_depth": arguments.max_depth,
        "max_links": arguments.max_links,
        "max_size": arguments.max_size,
        "timeout": arguments.timeout,
        "same_host_only": not arguments.any_host,
        "binary": arguments.binary,
        "skip_noindex": arguments.skip_noindex,
        "user_agent": arguments.user_agent,
        "proxy": arguments.proxy,
        "ca_file": arguments.ca_file,
        "browser": arguments.browser,
    }
    if not all(":" in line for line in arguments.header):
        raise UsageError("--header must look like 'Name: value'.")
    headers = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in arguments.header)}
    try:
        credentials = [Credentials(origin, headers=headers) for origin in set(map(origin_of, seeds)) if headers]
        return Options(credentials=credentials, **{name: value for name, value in given.items() if value is not None})
    except ValueError as error:
        raise UsageError(f"{error}.") from None


async def _with_progress(crawler: Crawler, seeds: list[str], recorder: _Recorder, *, live: bool) -> None:
    def line() -> str:
        now = crawler.status()
        rate = now.visits / max(now.seconds, 1)
        return (
            f"pages {now.visits:,}   queued {now.queued:,}   hosts {now.hosts:,}   errors {now.errors:,}   {rate:.1f}/s"
        )

    def renderable() -> "RenderableType":
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        now = crawler.status()
        total = min(now.visits + now.queued, crawler.options.max_visits or sys.maxsize)
        latest = Text(sanitize(recorder.latest), style="dim", no_wrap=True, overflow="ellipsis")
        row = Table.grid(padding=(0, 2))
        row.add_row(Text(line(), no_wrap=True), ProgressBar(total=total or None, completed=now.visits, width=16))
        # The empty line takes the terminal's echo of Ctrl-C, which would wrap a full line and leave another behind.
        return Group(latest, row, "")

    if not live:  # the records themselves are scrolling past
        await crawler.arun(seeds)
        return
    async with show_progress(line, renderable):
        await crawler.arun(seeds)


def _report(report: Report, recorder: _Recorder, state: str | None) -> None:
    for problem in recorder.failed_seeds:
        complain(f"{problem}.")
    complain(f"Visited {counted(report.visits, 'page')} in {report.seconds:.1f} s.")
    reasons = [(label, n) for label, n in report.counts.most_common() if label not in _NOTHING_MISSED]
    if others := [f"{label.replace('_', ' ')} {n:,}" for label, n in reasons]:
        complain(f"Not visited: {', '.join(others)}.")
    if report.queued:
        advice = "Run the same command to go on." if state else "With --state DIR, a crawl can be resumed."
        complain(f"{counted(report.queued, 'address is', 'addresses are')} left. {advice}")
    elif state and not report.visits and not report.errors:
        complain(f"The crawl in {state} is complete. To crawl afresh, name another folder.")
