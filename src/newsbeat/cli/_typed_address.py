from newsbeat.cli._terminal import complain
from newsbeat.errors import AddressError
from newsbeat.sites import Added
from newsbeat.urls.addresses import has_scheme, host_of, origin_of, redact, typed
from newsbeat.urls.redaction import userinfo_of


def start_address(text: str) -> str:
    """Less its name and password."""
    url = typed(text)
    if not has_scheme(text) and not any(mark in origin_of(url)[8:] for mark in ".:") and host_of(url) != "localhost":
        raise AddressError(f'"{redact(text)}" is not a web address. It should look like https://example.org/')
    return url


def tell_of_userinfo(added: Added) -> None:
    if added.lacks_userinfo:
        complain(f"{added.name} does not keep this name and password. To change its own, edit {added.file}")


def typed_userinfo(text: str) -> tuple[str, str] | None:
    return userinfo_of(text if has_scheme(text.strip().strip("<>")) else f"http://{text.strip()}")
