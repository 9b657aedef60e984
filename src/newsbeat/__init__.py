"""newsbeat keeps every story of a news site as a clean record."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat._version import __version__
from newsbeat.errors import NewsbeatError

if TYPE_CHECKING:
    from newsbeat.archive import Archive, open
    from newsbeat.extraction import extract, read_links
    from newsbeat.records import Article
else:
    # So that `newsbeat --help` and programs that only crawl do not pay for them.
    __getattr__ = on_first_use(
        __name__, {"archive": "Archive open", "records": "Article", "extraction": "extract read_links"}
    )

__all__ = ["Archive", "Article", "NewsbeatError", "__version__", "extract", "open", "read_links"]
