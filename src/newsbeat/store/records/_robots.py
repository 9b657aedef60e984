"""A copy of an origin's robots.txt, which spares the next process a request."""

from datetime import datetime

from msgspec import Struct


class RobotsCopy(Struct, frozen=True, kw_only=True):
    origin: str
    fetched: datetime
    user_agent: str = ""  # to which it was served
    content: bytes = b""  # deflated
