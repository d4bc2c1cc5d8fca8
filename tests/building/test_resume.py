"""Builds that are interrupted, killed or out of disk, and what the next one reuses."""

import os
import resource
import subprocess
import sys

import numpy as np
import pytest

import sensedb
from sensedb_build import pipeline
from sensedb_build.run import archive
from support import run_cli
from support_builds import PAIRS, names_in, write_pairs

# Runs the command, and waits to be killed when it is about to finish the file.
STALLING = """
import time
from sensedb.cli import main
from sensedb_build import pipeline

def stall(*_):
    print("stalled", flush=True)
    time.sleep(600)

pipeline.RUN_ROWS, pipeline.Writer.finish = 12, stall
main()
"""
COMMAND = "build", "pairs.tsv", "-o", "out.db", "--embeddings", "vectors.txt", "--quiet"


@pytest.fixture
def clustered(monkeypatch):
    """The runs of entries that have been clustered."""
    runs, induce = [], pipeline.induce

    def spy(graph, evidence, entries, settings, sheet):
        runs.append(entries)
        return induce(graph, evidence, entries, settings, sheet)

    monkeypatch.setattr(pipeline, "induce", spy)
    return runs


@pytest.fixture
def stop_halfway(build, monkeypatch):
    """Makes the worker of a build raise `failure` once it is past the first few entries."""

    def stop(failure=KeyboardInterrupt, seen_as=KeyboardInterrupt):
        induce = pipeline.induce

        def failing(graph, evidence, entries, settings, sheet):
            if entries.start > 10:
                raise failure
            return induce(graph, evidence, entries, settings, sheet)

        with monkeypatch.context() as patch:
            patch.setattr(pipeline, "induce", failing)
            with pytest.raises(seen_as):
                build(jobs=2)

    return stop


@pytest.mark.parametrize(
    ("failure", "seen_as"), [(KeyboardInterrupt, KeyboardInterrupt), (MemoryError, sensedb.Error)]
)
def test_a_stopped_build_resumes_where_it_stopped(
    build, folder, stop_halfway, clustered, monkeypatch, failure, seen_as
):
    whole = build(output="whole.db")
    stop_halfway(failure, seen_as)
    assert not (folder / "out.db").exists()
    clustered.clear()
    for stage in "_read", "_embed", "_annotate":
        monkeypatch.setattr(pipeline, stage, lambda *_: pytest.fail("a stage ran twice"))
    resumed = build(jobs=1)
    assert min(run.start for run in clustered) > 10
    assert (resumed.resumed, whole.resumed) == (True, False)
    assert (resumed.read, resumed.skipped) == (whole.read, whole.skipped)
    assert (folder / "out.db").read_bytes() == (folder / "whole.db").read_bytes()
    assert "out.db.partial" not in names_in(folder)


def test_a_rerun_with_a_mistyped_input_keeps_the_saved_work(build, stop_halfway):
    stop_halfway()
    with pytest.raises(sensedb.InputError):
        build(inputs=["pears.tsv"])
    assert build().resumed


def test_other_input_of_the_same_size_and_date_is_not_resumed(build, folder, stop_halfway):
    stop_halfway()
    pairs = folder / "pairs.tsv"
    status = pairs.stat()
    pairs.write_text(pairs.read_text().replace("road", "lane"))
    os.utime(pairs, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not build().resumed
    with sensedb.open("out.db") as db:
        assert db.senses("lane")


def test_other_settings_are_not_resumed(build, stop_halfway):
    stop_halfway()
    assert not build(max_clustered=5).resumed


def test_other_code_is_not_resumed(build, stop_halfway, monkeypatch):
    stop_halfway()
    monkeypatch.setattr("sensedb_build.run.fingerprint.code_fingerprint", lambda: "newer")
    assert not build().resumed


def test_an_input_that_changes_during_the_build_is_an_error(build, folder, monkeypatch):
    read = pipeline._read

    def read_after_a_change(*arguments):
        write_pairs(folder / "pairs.tsv", PAIRS[:5])
        return read(*arguments)

    monkeypatch.setattr(pipeline, "_read", read_after_a_change)
    with pytest.raises(sensedb.InputError, match="changed while it was being read"):
        build()


def test_damaged_checkpoints_are_made_again(build, folder, stop_halfway):
    build(output="whole.db")
    stop_halfway()
    for number, path in enumerate(sorted(folder.rglob("*.npz"))):
        data = path.read_bytes()
        middle = len(data) // 2
        zeroed = data[:middle] + bytes(len(data) // 4) + data[middle + len(data) // 4 :]
        path.write_bytes([b"", data[:middle], zeroed][number % 3])
    build()
    assert (folder / "out.db").read_bytes() == (folder / "whole.db").read_bytes()


def test_a_checkpoint_is_never_a_pickle(tmp_path):
    objects = np.array([{}], dtype=object)
    with pytest.raises(ValueError, match="allow_pickle"):
        archive.save(tmp_path / "a.npz", objects)
    np.savez(tmp_path / "b.npz", objects, outline=np.frombuffer(b'["array", 0]', np.uint8))
    with pytest.raises(ValueError, match="allow_pickle"):
        archive.load(tmp_path / "b.npz")


def test_a_killed_build_leaves_the_old_file_and_no_process(build, folder):
    build(output="whole.db")
    build(max_clustered=3)
    old = (folder / "out.db").read_bytes()
    command = [sys.executable, "-c", STALLING, *COMMAND]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout.readline() == b"stalled\n"
        process.kill()
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert (folder / "out.db").read_bytes() == old
    for left in (folder / "out.db.partial").rglob("*"):
        with pytest.raises(sensedb.Error):
            sensedb.open(left)
    assert build().resumed
    assert (folder / "out.db").read_bytes() == (folder / "whole.db").read_bytes()


@pytest.mark.parametrize("room", [1000, 40_000], ids=["in a checkpoint", "in the database"])
def test_a_full_disk_leaves_the_old_file(build, folder, room):
    build()
    old = (folder / "out.db").read_bytes()
    # Writes past a limit on a file's size fail as they do on a full disk.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        code, _, err = run_cli(*COMMAND)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert code == 1
    assert err.startswith("Error: cannot write")
    assert len(err.splitlines()) == 1
    assert (folder / "out.db").read_bytes() == old
    assert "database" not in names_in(folder / "out.db.partial")
