"""Fetching one story, in the JSON API."""

from fastapi import APIRouter, Response
from pydantic import Field

from newsbeat.web._requests import WithContext
from newsbeat.web.actions._fetching import fetch_story
from newsbeat.web.api._schema import ERRORS, RequestBody
from newsbeat.web.api._tasks import TaskReport, accepted

router = APIRouter(prefix="/api", responses=ERRORS)


class StoryAddress(RequestBody):
    url: str = Field(description="an http or https address", max_length=8000)


@router.post("/imports", response_model=TaskReport, status_code=202)
def import_story(story: StoryAddress, context: WithContext) -> Response:
    """Fetches one story, as `newsbeat import URL` does. It needs a collector.

    The task's result has `stored`, the `outcome` or the reason against it, the same as `text`, and the `answer`
    of /api/why.
    """
    return accepted(fetch_story(context, story.url))
