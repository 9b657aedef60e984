"""The channels that get the alerts."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from newsbeat.errors import ConflictError, NewsbeatError
from newsbeat.urls.redaction import redacted
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions._channels import (
    Trial,
    alert_addresses,
    alert_channels,
    edit_alert_channels,
    try_alert_channels,
)
from newsbeat.web.pages._formats import counted
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.watches._typed_form import TypedForm, WithForm

_PATH = "/alerts/channels"

router = APIRouter()


@router.get(_PATH, dependencies=OWNER_ONLY)
def alert_channels_form(context: WithContext, request: Request) -> Response:
    return _page(request, context, TypedForm({"version": [alert_channels(context)[1]]}))


@router.post(_PATH)
def submit_alert_channels(form: WithForm, context: WithContext, request: Request) -> Response:
    """Its action is "test" or "check", which write nothing, or else to save."""
    try:
        edit, version = form.channel_edit(), form["version"]
        if form["action"] == "test":
            return _page(request, context, form, trials=try_alert_channels(context, edit, version))
        count = len(alert_addresses(context, edit, version))
        if form["action"] == "check":
            return _page(request, context, form)
        edit_alert_channels(context, edit, version)
    except NewsbeatError as error:
        return _page(request, context, form, 409 if isinstance(error, ConflictError) else 400, redacted(str(error)))
    said = f"Alerts go to {counted(count, 'channel')}." if count else "Alerts are only shown in the dashboard."
    return see_other(request, _PATH, "Saved. " * bool(edit.added or edit.removed) + said)


def _page(
    request: Request,
    context: Context,
    form: TypedForm,
    status: int = 200,
    problem: str | None = None,
    trials: Sequence[Trial] = (),
) -> Response:
    values = form.for_page(request, context.clock.monotonic()) | {"saved": {"channels": alert_channels(context)[0]}}
    return render(
        request, "watches/alert_channels", status, **values, problem=problem, is_stale=status == 409, trials=trials
    )
