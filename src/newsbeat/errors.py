"""What can go wrong. Each message is written for the operator and is shown as it is."""


class NewsbeatError(Exception):
    """The root of every error that newsbeat raises on purpose."""


class UsageError(NewsbeatError):
    """A command was asked for something that does not exist or makes no sense."""


class AddressError(UsageError, ValueError):
    """Text that is not an http(s) address."""


class NoArticleError(UsageError):
    """An id or an address that names no stored article."""


class ConflictError(UsageError):
    """A change that cannot be made as things are now: its file was edited meanwhile, or other work is under way."""


class SettingsError(NewsbeatError):
    """A settings file or a site file that cannot be used."""


class ScriptError(NewsbeatError):
    """A site's script raised or hung."""


class SelectorError(NewsbeatError, ValueError):
    """Text that is not a CSS selector."""


class MarkupError(NewsbeatError, ValueError):
    """A page, feed or sitemap that cannot be read safely, or is not what it should be."""


class StoreError(NewsbeatError):
    """The store cannot be opened, read or written."""


class NewerStoreError(StoreError):
    """The store was written by a later release."""


class ReadOnlyStoreError(StoreError):
    """The database's user may not do this."""


class IndexNotReadyError(StoreError):
    """The search index is being built in the background, and too much is left to wait for."""


class DamagedStoreError(StoreError):
    """Part of the store cannot be read, and waiting will not help."""


class DamagedPageError(DamagedStoreError):
    """A stored page that cannot be unpacked."""


class BrokerError(NewsbeatError):
    """The broker cannot be reached, or refuses."""


class SearchWarning(UserWarning):
    """A search is answered, but its query or filters may not have been read as they were meant."""


def first_of(error: BaseException) -> BaseException:
    """The error itself, out of the groups that tasks wrapped it in."""
    return first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
