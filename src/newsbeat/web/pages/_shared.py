"""What the pages of one server keep between requests."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from newsbeat.web.pages._rule_preview import RulePreviewer
from newsbeat.web.pages._survey import Surveyor


@dataclass(frozen=True, slots=True)
class Shared:
    surveyor: Surveyor = field(default_factory=Surveyor)
    previewer: RulePreviewer = field(default_factory=RulePreviewer)


async def _shared(request: Request) -> Shared:
    shared: Shared = request.app.state.pages
    return shared


WithShared = Annotated[Shared, Depends(_shared)]
