import pytest

from support.ruled import NEW, OLD, OLD_RULE, stock


@pytest.fixture
def redesigned(served):
    """The rule of "daily" finds the authors of its 7 older stories, and not those of the 6 since."""
    served.site("daily", rules=OLD_RULE)
    stock(served, [OLD] * 7 + [NEW] * 6)
    return served
