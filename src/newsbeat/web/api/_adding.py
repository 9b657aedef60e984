"""Adding sites, and previewing one, in the JSON API."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field

from newsbeat.errors import ConflictError, UsageError
from newsbeat.sites import tag_list
from newsbeat.web._context import Context
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.actions._adding import add_sites
from newsbeat.web.actions._site_lists import MOST_UPLOADED, NewSite, SiteList, checked_tags, read_site_list
from newsbeat.web.actions._site_previews import Preview, start_previews
from newsbeat.web.api._schema import ERRORS, RequestBody
from newsbeat.web.api._tasks import TaskReport, accepted

router = APIRouter(prefix="/api", responses=ERRORS)

_Tags = Annotated[list[str], Field(description="for every site, also one that is there already")]


class Addresses(RequestBody):
    addresses: list[str] = Field(description="each is a line, as it would be pasted")
    name: str | None = Field(None, description="only with one address")
    tags: _Tags = Field(default=[])


class Upload(RequestBody):
    file: UploadFile = Field(description="OPML, .xlsx, CSV or text; its name is not used")
    tags: _Tags = Field(default=[])


class Address(RequestBody):
    address: str


class AddedSite(BaseModel):
    line: int
    name: str
    address: str = Field(description="without its key and password")
    tags: list[str]


class LineRemark(BaseModel):
    line: int | None
    kind: Literal["wrong", "doubled", "known", "wrong_tag"]
    text: str
    site: str | None = Field(description="that is there already")


class AddedSites(BaseModel):
    added: list[AddedSite]
    tagged: dict[str, list[str]] = Field(description="the tags that sites gained which were there already")
    remarks: list[LineRemark] = Field(description="on each line that added no site, or not as it was written")


_ADDED: dict[int | str, dict[str, object]] = {200: {"model": AddedSites, "description": "No site was new"}}


@router.post("/sites", response_model=AddedSites, status_code=201, responses=_ADDED)
def add_addresses(body: Addresses, context: WithContext) -> Response:
    """Makes no request. A running collector begins their first rounds at once. A wrong line costs only itself."""
    tags, listed = checked_tags(body.tags), read_site_list(context, "\n".join(body.addresses))
    if body.name is not None:
        if len(listed.new) + len(listed.remarks) > 1:
            raise UsageError("name names one site. Give one address with it.")
        for site in listed.new:
            site.name = body.name
    return _added(context, listed, tags)


@router.post("/site-lists", response_model=AddedSites, status_code=201, responses=_ADDED)
def add_list(body: Annotated[Upload, Form(media_type="multipart/form-data")], context: WithContext) -> Response:
    """Adds the sites that a file lists, with their names and tags."""
    tags = checked_tags(body.tags)
    return _added(context, read_site_list(context, upload=body.file.file.read(MOST_UPLOADED + 1)), tags)


@router.post("/previews", response_model=TaskReport, status_code=202)
def preview_address(body: Address, context: WithContext) -> Response:
    """What a first round would find. Nothing is stored.

    The task's result has `name`, `address`, `feeds`, `sitemaps`, `stories` (a count, which is too low if `more`),
    `headlines` (`url`, `text`), `articles` (`url`, `title`, `authors`, `published`, `opening`), `notes`, and a
    `problem` that is null unless no story could be read.
    """
    site = _only_site(read_site_list(context, body.address))
    return accepted(start_previews(context, [Preview(site)], site.name))


def _only_site(listed: SiteList) -> NewSite:
    _refuse_if_all_wrong(listed)
    if len(listed.new) + len(listed.remarks) > 1:
        raise UsageError("Give one address.")
    if not listed.new:
        raise ConflictError(f"{listed.remarks[0].text} Its site is {listed.remarks[0].site}.")
    return listed.new[0]


def _refuse_if_all_wrong(listed: SiteList) -> None:
    if not listed.new and not listed.known:
        first = listed.remarks[0] if listed.remarks else None
        place = "" if first is None else f"Line {first.line}: " if first.line else "The file: "
        raise UsageError(place + first.text if first else "There is no address in it.")


def _added(context: Context, listed: SiteList, tags: Sequence[str]) -> Response:
    _refuse_if_all_wrong(listed)
    done = add_sites(context, listed, tags)
    added = [
        {"line": new.start.line, "name": new.name, "address": new.address, "tags": tag_list([*new.start.tags, *tags])}
        for new in done.added
    ]
    remarks = [{"line": each.line, "kind": each.kind, "text": each.text, "site": each.site} for each in done.remarks]
    return Json({"added": added, "tagged": done.tagged, "remarks": remarks}, 201 if added else 200)
