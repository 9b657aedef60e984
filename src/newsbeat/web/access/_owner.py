"""The owner's key, and the links and sign-ins that are signed with it. The web framework is not loaded for this."""

import hmac
import re
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path

from newsbeat.errors import SettingsError
from newsbeat.sites import create_file

LINK_LASTS, SIGN_IN_LASTS = timedelta(minutes=15), timedelta(days=90)

_KEY = re.compile(r"[!-~]{32,}")
_SIGNED = re.compile(r"((\d{1,12})-[0-9a-f]{32})-([0-9a-f]{32})", re.ASCII)  # its end, a random part, the signature


class Owner:
    """The key is read for each use, so a new one ends every link and sign-in at once.

    Only the server writes to `sign-ins/`, so that `open` may be run by anyone who can read the key.
    """

    def __init__(self, home: Path) -> None:
        self.key_file, self._folder = home / "owner.key", home / "sign-ins"

    def make_key(self) -> None:
        """Unless there is one. Raises SettingsError."""
        if not self.key_file.exists():
            create_file(self.key_file, secrets.token_urlsafe(32) + "\n", private=True)

    def key(self) -> str:
        """Raises SettingsError."""
        try:
            key = self.key_file.read_text("utf-8-sig", "replace").strip()
        except OSError as error:
            raise SettingsError(f"{self.key_file} cannot be read: {error.strerror}.") from None
        if not _KEY.fullmatch(key):
            raise SettingsError(
                f"{self.key_file} holds no key, which is one word of 32 characters or more. "
                "Delete the file, and newsbeat open makes a new one."
            )
        return key

    def is_key(self, given: bytes) -> bool:
        with suppress(SettingsError):
            return hmac.compare_digest(given, self.key().encode())
        return False

    def new_link_code(self, now: datetime) -> str:
        """Raises SettingsError."""
        return self._signed("link", now + LINK_LASTS)

    def sign_in(self, code: str, now: datetime) -> str | None:
        """The browser's cookie, or None if the code is wrong, old or used. Raises SettingsError."""
        if not self._is_signed("link", code, now):
            return None
        cookie = self._signed("sign-in", now + SIGN_IN_LASTS)
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._forget_ended(now)
            try:
                self._record_of(code).touch(0o600, exist_ok=False)
            except FileExistsError:
                return None
            self._record_of(cookie).touch(0o600)
        except OSError as error:
            raise SettingsError(f"Nobody can sign in, as {self._folder} cannot be written: {error.strerror}.") from None
        return cookie

    def is_signed_in(self, cookie: str, now: datetime) -> bool:
        with suppress(OSError):
            return self._is_signed("sign-in", cookie, now) and self._record_of(cookie).exists()
        return False

    def sign_out(self, cookie: str, now: datetime) -> None:
        """Raises SettingsError."""
        try:
            if self._is_signed("sign-in", cookie, now):
                self._record_of(cookie).unlink(missing_ok=True)
        except OSError as error:
            raise SettingsError(f"{self._folder} cannot be written: {error.strerror}.") from None

    def _signed(self, purpose: str, end: datetime) -> str:
        text = f"{int(end.timestamp())}-{secrets.token_hex(16)}"
        return f"{text}-{self._signature(purpose, text)}"

    def _is_signed(self, purpose: str, given: str, now: datetime) -> bool:
        if (parts := _SIGNED.fullmatch(given)) and now.timestamp() < int(parts[2]):
            with suppress(SettingsError):
                return hmac.compare_digest(parts[3], self._signature(purpose, parts[1]))
        return False

    def _signature(self, purpose: str, text: str) -> str:
        return hmac.new(self.key().encode(), f"{purpose} {text}".encode(), sha256).hexdigest()[:32]

    def _record_of(self, signed: str) -> Path:
        """Its name tells when it ends, and gives nobody the cookie."""
        return self._folder / f"{signed.partition('-')[0]}-{sha256(signed.encode()).hexdigest()[:32]}"

    def _forget_ended(self, now: datetime) -> None:
        """A day late, or setting the clock back would make a used link good again."""
        for record in self._folder.iterdir():
            if (end := record.name.partition("-")[0]).isdecimal() and int(end) < now.timestamp() - 86400:
                record.unlink(missing_ok=True)
