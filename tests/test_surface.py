import subprocess
import sys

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
        "Options Report Response Robots normalize"
    )
    assert newsbeat.crawl.__all__ == names.split()
    assert all(hasattr(newsbeat.crawl, name) for name in newsbeat.crawl.__all__)


def test_help_imports_no_heavy_library():
    program = (
        "import sys, contextlib; from newsbeat.cli import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "print(sorted({'aiohttp', 'asyncio', 'rich', 'selectolax', 'sqlite3'} & set(sys.modules)))"
    )
    out = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "collect" in out and out.endswith("[]\n")


def test_a_round_loads_the_extractor_only_for_a_page():
    program = "import sys, newsbeat.cli._collect; print('newsbeat.extraction.dates' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
