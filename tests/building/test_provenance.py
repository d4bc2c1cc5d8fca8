import hashlib
import os
import subprocess
import sys

import pytest

import sensedb
from sensedb_build.annotate.model import RATING_FILE
from sensedb_build.sources.encoder_files import DEFAULT_CHECKSUM, DEFAULT_ENCODER, DEFAULT_REVISION


def sources(path):
    with sensedb.open(path) as db:
        return {source.name: source for source in db.info().sources}


@pytest.mark.parametrize(
    "name", ["{folder}/pairs.tsv", "{folder}/*.tsv", "private/pairs.tsv", r"C:\private\pairs.tsv"]
)
def test_a_credit_that_gives_a_path_keeps_its_licence_and_loses_its_folders(build, folder, name):
    other = {"name": "/private/notes.txt", "licence": "MIT"}
    build(sources=[{"name": name.format(folder=folder), "licence": "CC0-1.0"}, other])
    found = sources("out.db")
    assert (found["pairs.tsv"].licence, found["notes.txt"].licence) == ("CC0-1.0", "MIT")
    assert not any("private" in name or folder.name in name for name in found)


def test_a_build_records_the_builders_credits_and_the_checksums_of_its_models(build):
    build()
    found = sources("out.db")
    assert all(found[name].licence for name in ("WordNet 3.0", "PPDB 1.0", "EDICT", "wordfreq"))
    assert found[RATING_FILE.name].checksum == hashlib.sha256(RATING_FILE.read_bytes()).hexdigest()
    assert found[DEFAULT_ENCODER].checksum == DEFAULT_CHECKSUM
    assert DEFAULT_REVISION in found[DEFAULT_ENCODER].credit


def test_a_build_of_common_words_downloads_nothing(tmp_path):
    (tmp_path / "pairs.csv").write_text("bug,insect\nbug,glitch\nleave,take off\n")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "sensedb", "build", "pairs.csv", "-o", "out.db"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | offline, check=True)
    with sensedb.open(tmp_path / "out.db") as db:
        assert {found.text for found in db.paraphrases("bug")} == {"insect", "glitch"}
