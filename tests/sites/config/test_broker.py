import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.sites.config._endpoints import read_broker


@pytest.mark.parametrize(
    ("written", "name", "url"),
    [
        ("redis://queue", "redis://queue", "redis://queue"),
        ("valkey://:${WORD}@queue:7000/2", "redis://queue:7000/2", "redis://:a%40b%3Bc@queue:7000/2"),
        ("rediss://queue/0", "rediss://queue/0", "rediss://queue/0?ssl_cert_reqs=required"),
    ],
)
def test_an_address_is_named_without_its_login_and_checks_certificates(written, name, url):
    address = read_broker(written, {"WORD": "a@b;c"})
    assert (address.name, address.url) == (name, url)


@pytest.mark.parametrize(
    "written",
    [7, "queue:6379", "amqp://queue", "redis://", "redis://queue/news", "redis://queue:x", "redis://queue?a=b"],
)
def test_what_is_no_broker_is_answered_with_the_right_form(written):
    with pytest.raises(ValueError, match="must look like"):
        read_broker(written, {})


@given(st.text("/?#@:;%[]1 ", max_size=4), st.text("/?#@:;%[]1 ", max_size=4))
def test_no_password_is_ever_shown(before, after):
    try:
        shown = repr(read_broker(f"redis://:{before}sesame{after}@queue/0", {}))
    except ValueError as error:
        shown = str(error)
    assert "sesame" not in shown
