"""The stylesheet, the script and the icon."""

from functools import cache
from hashlib import blake2b
from importlib.resources import files

from fastapi import APIRouter, HTTPException, Response

# The system's table of types is wrong about scripts on some machines.
_TYPES = {"style.css": "text/css", "script.js": "text/javascript", "icon.svg": "image/svg+xml"}

router = APIRouter()


@router.get("/static/{name}")
def static_file(name: str) -> Response:
    if name not in _TYPES:
        raise HTTPException(404)
    return Response(_content(name), media_type=_TYPES[name], headers={"Cache-Control": "max-age=31536000, immutable"})


@router.get("/favicon.ico")
def favicon() -> Response:
    """A browser asks for this beside the feed and the API."""
    return Response(_content("icon.svg"), media_type=_TYPES["icon.svg"])


@cache
def static(name: str) -> str:
    """Its address, which changes with its content."""
    return f"/static/{name}?v={blake2b(_content(name), digest_size=4).hexdigest()}"


@cache
def _content(name: str) -> bytes:
    return (files(__package__) / "static" / name).read_bytes()
