"""Says why Apprise could not send, in newsbeat's own words.

Apprise's warnings may quote the answer, and an address may lead to any server that this machine reaches.
"""

import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence
from http import HTTPStatus

_STATUS = re.compile(r"(?<=error=)[1-5]\d\d(?=(?:\d\d)?\b)")  # ntfy adds two digits of its own
_BARE_STATUS = re.compile(r"(?<![\w.:/-])[45]\d\d(?![\w/-]|\.\d)")
_ADVICE = {
    HTTPStatus.UNAUTHORIZED: " Check its password or token.",
    HTTPStatus.FORBIDDEN: " Check its password or token.",
    HTTPStatus.NOT_FOUND: " The address is wrong, or was revoked.",
}
# The first that fits, so a kind stands before those that it derives from.
_OF_THE_CONNECTION: tuple[tuple[type[BaseException], str], ...] = (
    (socket.gaierror, "its host's name was not found."),
    (ssl.SSLCertVerificationError, "its certificate is not trusted."),
    (ssl.SSLError, "no TLS connection could be made. Check the port and the encryption."),
    (TimeoutError, "it did not answer in time. Check the host and the port."),
    (ConnectionRefusedError, "the connection was refused. Check the host and the port."),
    (smtplib.SMTPAuthenticationError, "the mail server refused the user or the password."),
    (smtplib.SMTPServerDisconnected, "the mail server closed the connection. Check the port and the encryption."),
    (smtplib.SMTPConnectError, "it does not greet as a mail server does. Check the port."),
)
_MAIL_DETAILS: tuple[tuple[type[BaseException], str], ...] = (
    (smtplib.SMTPRecipientsRefused, " for this recipient. Check the address, and whether the server needs a login"),
    (smtplib.SMTPSenderRefused, " from this sender. Check the address, and whether the server needs a login"),
)


def cause_of(warnings: Sequence[str], errors: Sequence[BaseException]) -> str:
    """Takes what Apprise logged, and the exceptions that it caught. Only a status is taken from their texts."""
    chain = [each for error in errors for each in _with_causes(error)]
    if any(each.startswith(("Sending email to", "SMTP recipient")) for each in warnings):
        code = next((f" ({e.smtp_code})" for e in chain if isinstance(e, smtplib.SMTPResponseException)), "")
        return f"the mail server refused the message{code}{_first(_MAIL_DETAILS, chain) or ''}."
    if cause := _first(_OF_THE_CONNECTION, chain):
        return cause
    if lacking := next((each for each in chain if isinstance(each, smtplib.SMTPNotSupportedError)), None):
        if "STARTTLS" in str(lacking):
            return "the mail server does not offer STARTTLS. Check the port and the encryption."
        return "the mail server takes no login here. Check the encryption, or leave the user and the password out."
    if any(isinstance(each, OSError) and not isinstance(each, ValueError) for each in chain):
        return "no connection could be made, or the answer was not of the expected kind."
    if found := _STATUS.findall(text := " ".join(warnings)) or _BARE_STATUS.findall(text):
        return _of_status(int(found[-1]))
    return "it did not take the message. Check each part of its address."


def _of_status(number: int) -> str:
    status = next((each for each in HTTPStatus if each == number), None)
    return f"it answered {number} ({status.phrase}).{_ADVICE.get(status, '')}" if status else f"it answered {number}."


def _first(texts: Sequence[tuple[type[BaseException], str]], errors: Sequence[BaseException]) -> str | None:
    return next((text for kind, text in texts if any(isinstance(each, kind) for each in errors)), None)


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
