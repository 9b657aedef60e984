"""Fills the templates and serves the static files. Everything is escaped: nothing is ever marked as safe."""

from datetime import datetime
from functools import cache
from hashlib import blake2b
from importlib.resources import files

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from newsbeat._invocation import Invocation
from newsbeat._version import __version__
from newsbeat.archive import installed_formats
from newsbeat.health import in_words
from newsbeat.sites import rule_as_toml
from newsbeat.text.sanitize import sanitize
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.pages import _formats
from newsbeat.web.pages._advice import advice_lines
from newsbeat.web.pages._charts import count_bars
from newsbeat.web.pages._formats import article_path, is_web_address, link, site_path

# The system's table of types is wrong about scripts on some machines.
_STATIC_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_STATIC = {file.name: file for file in (files(__package__) / "static").iterdir()}

_FORMATS = """both_ends counted day direction headline label moment number percent pieces published relative
    rule_keys sentence shortened span""".split()
_HEADINGS = {400: "That cannot be shown", 404: "Not found", 409: "Nothing was changed", 503: "The store is away"}

router = APIRouter()


def render(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    """Every template and macro also has `is_owner`, `has_collector` and `home`.

    `command("run")` makes a command that can be pasted, and `pasteable(message)` completes those in a message.
    """
    is_owner, context = visitor_of(request).is_owner, request.app.state.context
    invocation = Invocation.from_any_shell(context.home.path)
    shared: dict[str, object] = {"is_owner": is_owner, "has_collector": context.collector is not None}
    shared |= {"home": context.home.path, "command": invocation.command, "pasteable": invocation.completed}
    notice = request.app.state.notices.take(request.query_params.get("notice", "")) if is_owner else None
    # An imported macro sees the page's values under those names that the page has as its own globals.
    page = _TEMPLATES.get_template(f"{template}.html", globals=dict.fromkeys(shared))
    html = page.render(values, **shared, notice=notice)
    html = sanitize(html)  # an override of direction would show a title backwards
    return HTMLResponse(html.encode(errors="replace"), status)  # a page's text may hold half a surrogate pair


def error_page(request: Request, status: int, message: str) -> Response:
    return render(
        request, "error", status, status=status, heading=_HEADINGS.get(status, "That did not work"), message=message
    )


@router.get("/static/{name}")
def static_file(name: str, v: str = "") -> Response:
    """A script that another imports is asked for without its version."""
    if name not in _STATIC or not (media_type := _STATIC_TYPES.get(name.rpartition(".")[2])):
        raise HTTPException(404)
    headers = {"Cache-Control": "max-age=31536000, immutable"} if v else {}
    return Response(_static_content(name), media_type=media_type, headers=headers)


@router.get("/favicon.ico")
def favicon() -> Response:
    """A browser asks for this beside the feed and the API."""
    return Response(_static_content("icon.svg"), media_type=_STATIC_TYPES["svg"])


@cache
def static(name: str) -> str:
    """Its address, which changes with its content."""
    return f"/static/{name}?v={blake2b(_static_content(name), digest_size=4).hexdigest()}"


@cache
def _static_content(name: str) -> bytes:
    return _STATIC[name].read_bytes()


def _environment() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update({name: getattr(_formats, name) for name in _FORMATS})
    templates.filters.update(in_words=in_words, toml=rule_as_toml, from_iso=datetime.fromisoformat)
    templates.tests.update(
        web_address=is_web_address, sample=_formats.is_sample, typed_address=_formats.is_typed_address
    )
    templates.globals.update(link=link, site_path=site_path, article_path=article_path, static=static)
    templates.globals.update(export_formats=installed_formats)
    templates.globals.update(count_bars=count_bars, advice_lines=advice_lines, version=__version__)
    templates.globals.update(watch_path=_formats.watch_path)
    templates.filters.update(channel_names=_formats.channel_names)
    return templates


_TEMPLATES = _environment()
