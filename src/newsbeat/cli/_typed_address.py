from newsbeat._addresses import has_scheme, host_of, origin_of, redact, typed, typed_with_userinfo
from newsbeat.cli._terminal import complain
from newsbeat.errors import AddressError


def start_address(text: str) -> str:
    url = typed(text)
    if not has_scheme(text) and not any(mark in origin_of(url)[8:] for mark in ".:") and host_of(url) != "localhost":
        raise AddressError(f'"{redact(text)}" is not a web address. It should look like https://example.org/')
    if typed_with_userinfo(text) != url:
        complain(f"The name and password in {url} are left out. Put them under [basic_auth] in the site's file.")
    return url
