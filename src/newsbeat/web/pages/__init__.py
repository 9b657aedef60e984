"""The dashboard's pages."""

from fastapi import FastAPI

from newsbeat.web.actions.rules._preview import Previewer
from newsbeat.web.pages import _rendering, _sign_in
from newsbeat.web.pages._notices import Notices
from newsbeat.web.pages._rendering import error_page
from newsbeat.web.pages.adding import _first_round
from newsbeat.web.pages.adding import _form as _adding
from newsbeat.web.pages.adding._drafts import Drafts
from newsbeat.web.pages.articles import _article, _search
from newsbeat.web.pages.bench import _page as _bench
from newsbeat.web.pages.bench import _picker, _reextract
from newsbeat.web.pages.coverage import _page as _coverage
from newsbeat.web.pages.health import _alerts, _completeness, _why
from newsbeat.web.pages.sites import _actions as _site_actions
from newsbeat.web.pages.sites import _overview, _status
from newsbeat.web.pages.sites import _settings as _site_settings
from newsbeat.web.pages.watches import _alert_channels, _editor, _watch
from newsbeat.web.pages.watches import _list as _watches
from newsbeat.web.pages.watches._typed_form import HeldSecrets

__all__ = ["add_pages", "error_page"]


def add_pages(app: FastAPI) -> None:
    """With what they keep between requests."""
    app.state.previewer = Previewer()
    app.state.notices = Notices()
    app.state.drafts = Drafts()
    app.state.held_secrets, app.state.watch_states = HeldSecrets(), _watches.WatchStates()
    for page in (
        _overview,
        _status,
        _site_actions,
        _site_settings,
        _adding,
        _first_round,
        _why,
        _completeness,
        _alerts,
        _search,
        _coverage,
        _article,
        _watches,
        _watch,
        _editor,
        _alert_channels,
        _bench,
        _picker,
        _reextract,
        _sign_in,
        _rendering,
    ):
        app.include_router(page.router, include_in_schema=False)
