"""A polite, fast crawler. It knows nothing of news."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.crawl._context import Context
from newsbeat.crawl._credentials import Credentials, FormLogin
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._extender import Extender, Links
from newsbeat.crawl._fetcher import Fetcher
from newsbeat.crawl._links import Link
from newsbeat.crawl._normalize import normalize
from newsbeat.crawl._options import Options
from newsbeat.crawl._pace import DelayInfo, HostGate
from newsbeat.crawl._report import Report
from newsbeat.crawl._response import Response
from newsbeat.crawl._robots import Robots

if TYPE_CHECKING:
    from newsbeat.crawl._crawler import Crawler
else:
    __getattr__ = on_first_use(__name__, {"_crawler": "Crawler"})

__all__ = [
    "Context",
    "CrawlError",
    "Crawler",
    "Credentials",
    "DelayInfo",
    "Extender",
    "Failure",
    "Fetcher",
    "FormLogin",
    "HostGate",
    "Link",
    "Links",
    "Options",
    "Report",
    "Response",
    "Robots",
    "normalize",
]
