"""The dashboard, the API, the feed and the metrics. Only the owner changes anything here."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.web._context import Context
from newsbeat.web._server import CannotListenError, Server
from newsbeat.web.access._announcement import running_server
from newsbeat.web.access._owner import LINK_LASTS, Owner

if TYPE_CHECKING:
    from newsbeat.web._app import create_app
else:
    __getattr__ = on_first_use(__name__, {"_app": "create_app"})

__all__ = ["LINK_LASTS", "CannotListenError", "Context", "Owner", "Server", "create_app", "running_server"]
