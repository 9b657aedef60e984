"""Decides whether the index on the disk is derived from the store as it is now."""

from newsbeat._structs import replace
from newsbeat.search.index import documents
from newsbeat.search.index.disk.checkpoint import Checkpoint
from newsbeat.search.index.disk.folder import Commit, IndexFolder
from newsbeat.search.index.disk.keys import under_present_keys
from newsbeat.search.index.disk.snapshot import Snapshot, is_tantivy_error, open_snapshot
from newsbeat.search.index.view import View
from newsbeat.store import Masking, Store


class IndexReader:
    """It keeps the last snapshot open, and no reference to the store itself."""

    def __init__(self, store: Store) -> None:
        self._identity, self.replay, self.options = store.changes.identity, store.replay, store.index
        self.folder = IndexFolder(store.index.folder) if store.index.folder else None
        self._opened: Snapshot | None = None
        self._damaged: Commit | None = None

    def view(self) -> View:
        masking = self.options.masking()
        return View(self.usable(masking), self.replay, masking)

    def usable(self, masking: Masking | None) -> Snapshot | None:
        """None if it is missing, damaged, of another version, store or history, or was masked otherwise."""
        found = self._opened = open_snapshot(self.folder, self._opened) if self.folder else None
        if not found or found.commit == self._damaged:
            return None
        if found.checkpoint.store != self._identity() or not self.replay.has_passed(found.checkpoint.seen):
            return None
        keys, in_force = found.checkpoint.keys, self.options.keys_in_force
        if in_force and in_force(keys.keys()) == {site: each for site, each in keys.items() if each}:
            return found
        if (checkpoint := under_present_keys(found.checkpoint, masking, self.replay)) is None:
            return None
        if checkpoint is not found.checkpoint:
            self._opened = replace(found, checkpoint=checkpoint, is_saved=False)
        return self._opened

    def behind(self, base: Snapshot | None) -> int:
        return self.replay.count_after(base.checkpoint.reached if base else 0)

    def first_checkpoint(self, masking: Masking | None, change: int) -> Checkpoint:
        """For a new index, which never sees what was dropped up to this change."""
        files_hash = masking.files_hash() if masking else ""
        return Checkpoint(version=documents.VERSION, store=self._identity(), purged=change, files_hash=files_hash)

    def commit_time(self) -> int | None:
        return self.folder.commit_time() if self.folder else None

    def close(self) -> None:
        """The space of a file that was deleted is free only once it is unmapped."""
        self._opened = None

    def is_explained_by_damage(self, error: BaseException) -> bool:
        """If so, the index is not used again."""
        if not (self.folder and self._opened and is_tantivy_error(error)):
            return False
        if is_damaged := any(self.folder.damaged((commit := self._opened.commit).files)):
            self._damaged = commit
            self.folder.discard(commit)
        return is_damaged
