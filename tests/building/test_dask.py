"""Builds on a Dask cluster that the test starts on the loopback interface."""

import os
import signal
import socket

import pytest

import sensedb
from sensedb_build.run import scheduler
from sensedb_build.run.checkpoints import Checkpoints

distributed = pytest.importorskip("distributed")


def local_cluster(workers, folder):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=folder,
        silence_logs=50,
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its workers start in another folder, so the build's relative paths mean nothing to them."""
    with local_cluster(2, tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


def test_a_worker_on_other_code_is_refused(build, cluster, monkeypatch):
    monkeypatch.setattr(scheduler, "code_fingerprint", lambda: "newer")
    with pytest.raises(sensedb.Error, match="another version of sensedb"):
        build(scheduler=cluster.scheduler_address)


def test_with_a_worker_killed_halfway_the_file_equals_a_local_one(
    build, folder, cluster, monkeypatch
):
    build(output="local.db")
    victim, saved, save = cluster.workers[0].pid, [], Checkpoints.save

    def save_and_kill(checkpoints, name, result):
        save(checkpoints, name, result)
        saved.append(name)
        if sum(name.startswith("Clustering") for name in saved) == 3:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(Checkpoints, "save", save_and_kill)
    monkeypatch.setattr("sensedb_build.pipeline.RUN_ROWS", 3)
    report = build(scheduler=cluster.scheduler_address)
    assert cluster.workers[0].pid != victim
    assert "Clustering on Dask" in report.stages
    assert not report.resumed
    assert (folder / "out.db").read_bytes() == (folder / "local.db").read_bytes()


def test_one_worker_of_one_thread_is_enough(build, folder):
    build(output="local.db")
    with local_cluster(1, folder) as small:
        build(scheduler=small.scheduler_address)
    assert (folder / "out.db").read_bytes() == (folder / "local.db").read_bytes()


def test_a_cluster_without_workers_is_an_error_and_the_build_resumes(build, folder, monkeypatch):
    monkeypatch.setattr(scheduler, "WORKER_SECONDS", 0.2)
    with local_cluster(0, folder) as empty, pytest.raises(sensedb.Error, match="has workers"):
        build(scheduler=empty.scheduler_address)
    assert build().resumed


def test_a_missing_scheduler_is_reported_before_the_work(build, folder, monkeypatch):
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(sensedb.Error, match="cannot reach a Dask scheduler"):
            build(scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert not (folder / "out.db.partial").exists()


def test_workers_keep_to_the_language(build, cluster, folder):
    build(language="cy", output="here.db")
    build(language="cy", scheduler=cluster.scheduler_address)
    assert (folder / "out.db").read_bytes() == (folder / "here.db").read_bytes()
