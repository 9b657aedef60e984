"""Saves the records of the rounds that end in one turn of the loop together, since each write to the store is dear."""

import asyncio

from newsbeat.errors import StoreError
from newsbeat.store import SiteRecord, Sites


class Ledger:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._waiting: dict[str, SiteRecord] = {}

    async def save(self, record: SiteRecord) -> None:
        """Returns once it is stored."""
        self._waiting[record.name] = record
        try:
            await asyncio.sleep(0)
            if record.name in self._waiting:
                self._write(record)
        finally:
            self._waiting.pop(record.name, None)

    def _write(self, own: SiteRecord) -> None:
        try:
            self._sites.put(*self._waiting.values())
        except StoreError:
            raise
        except Exception:  # a fault in one record must cost only its own round
            self._sites.put(own)
        else:
            self._waiting.clear()
