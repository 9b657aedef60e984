import subprocess
import sys
from importlib.util import find_spec

import pytest

import newsbeat
import newsbeat.crawl


def test_the_public_names_are_these():
    assert newsbeat.__all__ == ["Archive", "Article", "NewsbeatError", "__version__", "extract", "open", "read_links"]
    assert all(hasattr(newsbeat, name) for name in newsbeat.__all__)
    with pytest.raises(AttributeError):
        newsbeat.extrct  # noqa: B018


def test_the_crawler_s_public_names_are_these():
    names = (
        "Context CrawlError Crawler Credentials DelayInfo Extender Failure Fetcher FormLogin HostGate Link Links "
        "Options Report Response Robots awaits_text browser_problem forwarding is_shell may_be_shell normalize "
        "retry_after"
    )
    assert newsbeat.crawl.__all__ == names.split()
    assert all(hasattr(newsbeat.crawl, name) for name in newsbeat.crawl.__all__)


def imported_by(code, modules):
    """Those of `modules` that `code` loads in a new process. Each must exist, or its absence would prove nothing."""
    assert [name for name in modules if find_spec(name) is None] == []
    program = f"import sys\n{code}\nprint(*(name for name in {modules!r} if name in sys.modules), file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    return done.stderr.splitlines()[-1].split()


def running(*arguments):
    return (
        "from newsbeat.cli import main\n"
        f"try: status = main({list(map(str, arguments))!r})\n"
        "except SystemExit as exit: status = exit.code\n"
        "assert status == 0"
    )


def test_help_imports_no_heavy_library():
    heavy = ["pycurl", "asyncio", "rich", "selectolax", "sqlite3", "newsbeat.cli.commands"]
    assert imported_by(running("--help"), ["newsbeat.cli.arguments", *heavy]) == ["newsbeat.cli.arguments"]


def test_a_search_loads_no_event_loop(tmp_path):
    assert imported_by(running("--home", tmp_path, "search", "ferry"), ["tantivy", "asyncio", "pycurl"]) == ["tantivy"]


def test_a_round_loads_the_extractor_only_for_a_page(newsbeat, new_paper):
    newsbeat.site("daily", new_paper(1).url)
    collect, extractor = running("--home", newsbeat.home, "collect"), ["newsbeat.extraction.dates"]
    assert imported_by(collect, extractor) == extractor
    assert imported_by(collect, [*extractor, "gcld3", "py3langid"]) == []


def test_the_web_framework_waits_for_the_first_visitor():
    assert imported_by("import newsbeat.cli.commands.collecting.run", ["fastapi", "starlette", "uvicorn"]) == []
