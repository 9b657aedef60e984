"""A kind of record that is added to KINDS, and nowhere else, is kept, copied, backed up, salvaged and audited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import Struct

from newsbeat.store import audit_store, copy_store, open_inspector, open_store, salvage, snapshot
from newsbeat.store._json_records import KINDS, SITES, Kind

from support.servers import driver
from support.stored import contents, fill


class Note(Struct, frozen=True):
    """Its JSON would also read as a site's record, and a site's as a note."""

    name: str
    text: str = ""
    edits: int = 0


NOTES = Kind(name="notes", type=Note, key=lambda note: note.name, label="note", age=lambda note: (note.edits,))
SOME = [Note(f"n{number:03}", "Паром \ud800") for number in range(120)]


@pytest.fixture
def store(address):
    """It was filled before the kind was declared."""
    with closing(open_store(address)) as earlier:
        fill(earlier)
    KINDS.append(NOTES)
    try:
        with closing(open_store(address)) as opened:
            assert notes_in(opened) == []
            opened.records(NOTES).put(SOME[::-1])
            yield opened
    finally:
        KINDS.remove(NOTES)


def notes_in(store):
    return list(store.records(NOTES).each())


def faults(address):
    inspector = open_inspector(address)
    with closing(inspector.store):
        return [each.text for each in audit_store(inspector, [], full=False) if not each.mild]


def test_they_are_read_replaced_and_forgotten_by_key(store):
    notes = store.records(NOTES)
    assert notes_in(store) == SOME
    notes.put([Note("daily"), changed := Note("n001", "Tram")])
    notes.put([])
    notes.forget(["n000", "unknown"])
    assert notes.get(["n000", "n001", "daily"]) == {"n001": changed, "daily": Note("daily")}
    assert notes.get([]) == {}
    assert list(store.records(SITES).each()) == [store.sites.get("daily")]


def test_a_copy_carries_them_and_keeps_the_later_of_two(store, address, tmp_path, new_mongodb):
    with closing(open_store(new_mongodb() if isinstance(address, Path) else tmp_path / "other.db")) as target:
        target.records(NOTES).put([later := Note("n000", edits=1)])
        tally = {each.table: each for each in copy_store(store, target)}["notes"]
        assert (tally.new, tally.kept, notes_in(target)) == (119, 1, [later, *SOME[1:]])


@pytest.mark.parametrize("damaged", [False, True])
def test_a_backup_and_a_salvage_of_it_carry_them(store, tmp_path, damaged):
    snapshot(store, backup := tmp_path / "backup.db")
    with backup.open("r+b") as file:
        file.write(bytes(4096 * damaged))
    saved = salvage(backup, tmp_path / "saved.db").rows
    assert (saved["notes"], saved["sites"]) == (len(SOME), 1)
    with closing(open_store(tmp_path / "saved.db")) as copy:
        assert (notes_in(copy), contents(copy)["site"]) == (SOME, contents(store)["site"])


def test_a_damaged_one_costs_itself_alone_and_an_audit_names_it(store, address):
    assert faults(address) == []
    if isinstance(address, Path):
        with closing(sqlite3.connect(address)) as connection, connection:
            connection.execute("UPDATE notes SET record = '{' WHERE name = 'n000'")
    else:
        with driver(address) as client:
            client.get_database().notes.update_one({"_id": "n000"}, {"$set": {"record": "{"}})
    assert (notes_in(store), faults(address)) == (SOME[1:], ["Note n000 is damaged, and cannot be read."])


def test_salvage_can_tell_the_kinds_apart_by_their_fields():
    assert len({frozenset(kind.type.__struct_fields__) for kind in KINDS}) == len(KINDS)
