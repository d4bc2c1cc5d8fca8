import pytest

from sensedb_build import pipeline
from sensedb_build.recipe import load_settings
from support_builds import write_pairs, write_vectors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds pairs.tsv and vectors.txt."""
    write_pairs(tmp_path / "pairs.tsv")
    write_vectors(tmp_path / "vectors.txt")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def build(folder, monkeypatch):
    """Builds out.db from the folder's files, in runs so short that there are several."""
    monkeypatch.setattr(pipeline, "RUN_ROWS", 12)

    def run(**flags):
        defaults = {"inputs": ["pairs.tsv"], "embeddings": "vectors.txt", "output": "out.db"}
        return pipeline.build(load_settings(**defaults | flags))

    return run
