"""A field that is added to `Article`, and nowhere else, is stored, followed, copied, exported and described."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import newsbeat
from newsbeat.records import ARTICLE_FIELDS, EXTRACTED
from newsbeat.store import copy_store, open_store

from support.stored import fill

RELEASED = (
    "id site url canonical_url title authors published modified topics summary body language image first_seen fetched "
    "revision sources story paywalled reservations taken_down rules"
).split()
NEW_FIELDS = """\
    places: Annotated[list[str], Trait.EXTRACTED, "where it happened"] = field(default_factory=list)
    embargo: Annotated[_DateText, Trait.EXTRACTED] = None
    sponsored: Annotated[bool, Trait.EXTRACTED] = False
    reviewed: datetime | None = None
    reader: Annotated[str, Trait.PROVENANCE] = "it's old"
"""
PROGRAM = """
import io, json, sys
from newsbeat._structs import replace
from pathlib import Path

import pyarrow.parquet

from newsbeat import archive
from newsbeat.search.engine import Searcher
from newsbeat.store import *
from newsbeat.web.api import _schema
from support.stored import LATER, PAGE, article

address, folder = sys.argv[1] if "://" in sys.argv[1] else Path(sys.argv[1]), Path(sys.argv[2])
store, twin = open_store(address), open_store(folder / "twin.db")
old = store.articles.get("c")
assert (old.places, old.embargo, old.sponsored, old.reviewed, old.reader) == ([], None, False, None, "it's old")
assert [each.places for each in store.articles.earlier("a")] == [[], []]

# Only a new value is a change.
cursor, prints = Searcher(store).changes(None).cursor, Fingerprint((), b"p")
store.articles.update([(replace(old, reader="new"), prints)])
assert store.articles.get("c").reader == "new" and not list(Searcher(store).changes(cursor).articles)
store.articles.update([(changed := replace(old, places=["Łódź"], embargo="2026-03-05", sponsored=True), prints)])
assert list(Searcher(store).changes(cursor).articles) == Searcher(store).find("ferry c").articles == [changed]
store.articles.add(new := article("d", places=["Bergen"], reviewed=LATER), PAGE, prints, [])
assert (store.articles.get("d"), store.articles.count()) == (new, {"daily": 4})

# The twin was copied before the fields were there.
list(copy_store(store, twin))
assert list(twin.articles.each()) == list(store.articles.each())
inspector = open_inspector(address)
assert not [each for each in audit_store(inspector, [], full=True) if not each.mild]
twin.close()
with (folder / "twin.db").open("r+b") as file:
    file.write(bytes(4096))
salvage(folder / "twin.db", folder / "saved.db")
assert list(open_store(folder / "saved.db").articles.each()) == list(store.articles.each())

archive.write_jsonl([changed], stream := io.BytesIO(), archive.FIELDS)
assert json.loads(stream.getvalue())["places"] == ["Łódź"]
archive.write_csv([changed], stream := io.BytesIO(), archive.chosen_fields("places sponsored"))
assert '"Łódź","true"' in stream.getvalue().decode()
archive.write_parquet([changed, new], stream := io.BytesIO(), archive.FIELDS)
first, second = pyarrow.parquet.ParquetFile(stream).read(use_threads=False).to_pylist()
assert (first["places"], first["embargo_day"].day, first["sponsored"], second["reviewed"]) == (["Łódź"], 5, True, LATER)
assert _schema.Article.model_json_schema()["properties"]["places"]["description"] == "where it happened"
"""


@pytest.fixture(scope="module")
def later_release(tmp_path_factory):
    """A copy of the package in which only the declaration of `Article` differs."""
    package = shutil.copytree(Path(newsbeat.__file__).parent, tmp_path_factory.mktemp("later") / "newsbeat")
    text, end = (package / "records.py").read_text(encoding="utf-8"), "\n    def without_keys("
    assert text.count(end) == 1
    (package / "records.py").write_text(text.replace(end, NEW_FIELDS + end), encoding="utf-8")
    return package.parent


def test_a_new_field_is_declared_once(later_release, address, store, tmp_path):
    fill(store)
    with closing(open_store(tmp_path / "twin.db")) as twin:
        list(copy_store(store, twin))
    paths = os.pathsep.join(map(str, (later_release, Path(__file__).parents[1])))
    command = [sys.executable, "-c", PROGRAM, str(address), str(tmp_path)]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_released_fields_keep_their_places():
    assert [each.name for each in ARTICLE_FIELDS if not each.added] == RELEASED
    assert [name for name in EXTRACTED if name in RELEASED] == [*RELEASED[4:13], "canonical_url", "paywalled"]


def test_no_field_has_a_name_that_a_back_end_uses_beside_it():
    assert not {"number", "passages", "keys", "change", "digest", "whole", "article"} & {
        each.name for each in ARTICLE_FIELDS
    }
