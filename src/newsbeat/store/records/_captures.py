"""What imports have met at an address, so that a repeat reads nothing twice and `why` can answer."""

from msgspec import Struct


class LoggedCapture(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    time: float  # seconds since 1970
    digest: str  # of its content
    reason: str = ""  # why it gave no story, or no whole one
    rules: str = ""  # a hash of those that refused it; under others it is read again
    is_final: bool = True  # False if more input could change what came of it


class CaptureLog(Struct, frozen=True, kw_only=True):
    """It holds no address, which might have a key in it, and no site, which might be renamed."""

    id: str  # of the address
    captures: tuple[LoggedCapture, ...] = ()  # oldest first
    article: str | None = None  # that they are of
    is_part: bool = False  # a later page of that article
    redirect: str | None = None  # the id of the address that it led to
    seen: tuple[float, ...] = ()  # under an article's own id: when it was captured, at any address
