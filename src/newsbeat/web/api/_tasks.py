"""Work in the background, in the JSON API."""

from datetime import datetime
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from newsbeat.web._context import Context
from newsbeat.web._requests import Json, WithContext
from newsbeat.web._tasks import Task
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.api._schema import ERRORS

router = APIRouter(prefix="/api/tasks", responses=ERRORS, dependencies=OWNER_ONLY)


class TaskReport(BaseModel):
    id: str
    kind: str
    subject: str = Field(description="such as the name of a site")
    started: datetime
    ended: datetime | None
    state: Literal["running", "done", "stopped", "failed"]
    done: int
    total: int | None = Field(description="null while it is not known")
    result: dict[str, Any] | None = Field(description="as the route that began the task describes it")
    error: str | None


def accepted(task: Task) -> Response:
    """The answer of a route that begins a task."""
    return Json(task.to_dict(), 202, {"Location": f"/api/tasks/{task.id}"})


def known_task(task_id: str, context: Context) -> Task:
    if task := context.tasks.get(task_id):
        return task
    raise HTTPException(404, "That task is not known. Tasks are forgotten when newsbeat is restarted.")


@router.get("/{id}", response_model=TaskReport)
def get_task(id: str, context: WithContext) -> Response:
    """How far it is. Only the owner may ask."""
    return Json(known_task(id, context).to_dict())


@router.post("/{id}/stop", response_model=TaskReport, status_code=202)
def stop_task(id: str, context: WithContext) -> Response:
    """What it has done so far stays done."""
    if not (task := known_task(id, context)).ended:
        task.stopping.set()
    return accepted(task)
