"""Notices what is wrong with a site, and says so."""

from newsbeat.health._announcing import announce
from newsbeat.health._noticing import notice
from newsbeat.health._observed import Observed
from newsbeat.health._wording import describe, state_of

__all__ = ["Observed", "announce", "describe", "notice", "state_of"]
