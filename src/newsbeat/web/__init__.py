"""The dashboard, the API, the feed and the metrics. Nothing here changes the archive."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.web._context import Context
from newsbeat.web._server import CannotListenError, Server

if TYPE_CHECKING:
    from newsbeat.web._app import create_app
else:
    __getattr__ = on_first_use(__name__, {"_app": "create_app"})

__all__ = ["CannotListenError", "Context", "Server", "create_app"]
