"""What keeps a small or a first build quick."""

import runpy
import subprocess
import sys

import numba
import psutil
import pytest
from wordfreq import get_frequency_dict, zipf_frequency

from sensedb.vectors import load_vectors
from sensedb_build.induce import ClusterSettings, methods, precompile
from sensedb_build.resources.frequencies import _english_shares, english_zipf
from sensedb_build.run.workers import limit_cores


@pytest.mark.parametrize(
    ("cores", "preset", "compiles", "processes"),
    [
        (2, "default", True, 1),
        (1, "default", True, 0),
        (2, "hgfc*", True, 0),
        (2, "default", False, 0),
    ],
)
def test_a_second_process_compiles_only_if_it_helps(cores, preset, compiles, processes):
    before, said = set(psutil.Process().children()), []
    settings = ClusterSettings(preset=preset)
    with limit_cores(cores), precompile.sharing_compilation(settings, said.append):
        if compiles:
            numba.njit(lambda: 1)()
        started = set(psutil.Process().children()) - before
    assert len(said) == compiles
    assert len(started) == processes
    assert not any(process.is_running() for process in started)


def test_the_second_process_compiles_for_the_types_that_a_build_uses(build, monkeypatch):
    kernel, calls = methods._hgfc, []

    def recording(*arguments):
        calls.append(tuple(map(numba.typeof, arguments)))
        kernel(*arguments)

    monkeypatch.setattr(methods, "_hgfc", recording)
    monkeypatch.setattr("gc.disable", lambda: None)
    runpy.run_path(precompile.__file__, run_name="__main__")
    assert len(calls) == 1
    build()
    assert len(calls) > 1
    assert set(calls) == {calls[0]}


@pytest.mark.parametrize(
    "arguments",
    [["build", "pairs.tsv", "-o", "out.db"], ["rate", "two.tsv"]],
    ids=["build", "rate"],
)
def test_a_command_leaves_pandas_unloaded_but_usable(folder, arguments):
    (folder / "two.tsv").write_text("bug\tinsect\n")
    program = f"""
import sys
from contextlib import suppress
from sensedb.cli import main
with suppress(SystemExit):
    main({[*arguments, "--embeddings", "vectors.txt"]})
was_loaded = "pandas" in sys.modules
import pandas, pyarrow
print(was_loaded, pyarrow.array([7]).to_pandas().sum())
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert len(lines) > 1
    assert lines[-1] == "False 7"


def test_the_shipped_frequencies_are_wordfreqs():
    words = [*load_vectors().words[1::50], "wombats", "zzqx", "well-known", "1990s"]
    singles = [word for word in words if " " not in word]
    assert list(map(english_zipf, singles)) == [zipf_frequency(word, "en") for word in singles]


def test_the_english_frequencies_are_loaded_once():
    get_frequency_dict.cache_clear()
    _english_shares.cache_clear()
    assert _english_shares()["the"] > 0.01
    assert zipf_frequency("a word that no other test asks for", "en") > 0
    assert get_frequency_dict.cache_info().currsize == 1
