"""Notices what is wrong with a site, and says so."""

from newsbeat.health._announcing import announce
from newsbeat.health._digest import Letter, letters_for
from newsbeat.health._noticing import notice
from newsbeat.health._observed import Observed
from newsbeat.health._wording import describe, state_of

__all__ = ["Letter", "Observed", "announce", "describe", "letters_for", "notice", "state_of"]
