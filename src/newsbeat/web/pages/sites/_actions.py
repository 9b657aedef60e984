"""The buttons of a site's page, and the pages of removed sites."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from newsbeat.errors import ConflictError
from newsbeat.sites import removed_sites
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions import _rounds, _site_tasks, _sites
from newsbeat.web.pages._formats import link, site_path
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._paging import Paging
from newsbeat.web.pages._rendering import render

QUICK = 2.0  # seconds for which a task is waited for, before its progress is shown

router = APIRouter()


def following(context: Context, name: str) -> str:
    """The address of the site's page that follows whatever is begun next."""
    return link(site_path(name), asked=int(context.clock.now().timestamp() * 1000) / 1000)


@router.post("/sites/{name}/collect")
def collect(name: str, context: WithContext, request: Request) -> Response:
    address = following(context, name)
    _rounds.collect_now(context, name)
    return see_other(request, address)


@router.post("/sites/{name}/pause")
def pause(name: str, context: WithContext, request: Request) -> Response:
    _sites.pause(context, name, True)
    return see_other(request, site_path(name), f"Paused {name}.")


@router.post("/sites/{name}/resume")
def resume(name: str, context: WithContext, request: Request) -> Response:
    _sites.pause(context, name, False)
    return see_other(request, site_path(name), f"Resumed {name}.")


@router.post("/sites/{name}/accept")
def accept(name: str, context: WithContext, request: Request, field: Annotated[str, Form()] = "") -> Response:
    address = following(context, name)
    context.tasks.wait(task := _site_tasks.start_accepting(context, name, field or None), QUICK)
    if task.error:
        raise ConflictError(task.error)
    return see_other(request, address)


@router.post("/sites/{name}/backfill/stop")
def stop_backfill(name: str, context: WithContext, request: Request) -> Response:
    if (task := context.tasks.latest(_rounds.BACKFILL, context.masks.alias_of(name))) and not task.ended:
        task.stopping.set()
        context.tasks.wait(task, QUICK)
    return see_other(request, site_path(name), "Stopped. The stories that were fetched are kept.")


@router.get("/sites/{name}/remove", dependencies=OWNER_ONLY)
def confirm_removal(name: str, context: WithContext, request: Request) -> Response:
    _sites.file_of(context, name)
    with context.store() as store:
        return render(request, "sites/remove", name=name, articles=store.articles.count([name]).get(name, 0))


@router.post("/sites/{name}/remove")
def remove(name: str, context: WithContext, request: Request) -> Response:
    _sites.remove(context, name)
    return see_other(request, site_path(name), f"Removed {name}.")


@router.post("/sites/{name}/restore")
def restore(name: str, context: WithContext, request: Request) -> Response:
    _sites.restore(context, name)
    return see_other(request, site_path(name), f"Restored {name}, with its settings and rules.")


@router.get("/removed-sites", dependencies=OWNER_ONLY)
def removed(context: WithContext, request: Request, page: int = 1) -> Response:
    names = [name for name in removed_sites(context.home) if not context.file_of(name)]
    paging = Paging.of(len(names), page)
    with context.store() as store:
        articles = store.articles.count(names := names[paging.start : paging.stop]) if names else {}
    return render(request, "sites/removed", names=names, articles=articles, paging=paging)
