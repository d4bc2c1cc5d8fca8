import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest
from threadpoolctl import threadpool_info

from sensedb_build.run.workers import cores, in_processes, in_threads, limit_cores, meanwhile

forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")


def test_jobs_run_at_once_and_keep_their_order():
    together = threading.Barrier(3, timeout=30)

    def double(number):
        together.wait()
        return 2 * number

    with limit_cores(3):
        assert list(in_threads(double, range(9))) == list(range(0, 18, 2))


def test_neither_workers_nor_blas_start_more_threads():
    with limit_cores(4):
        assert list(in_threads(lambda _: cores(), range(3))) == [1, 1, 1]
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}


def test_workers_stay_only_a_little_ahead_and_stop_at_a_failure():
    begun = []

    def work(number):
        begun.append(number)
        return 1 / number

    with limit_cores(2), pytest.raises(ZeroDivisionError):
        list(in_threads(work, range(1000)))
    assert len(begun) <= 5
    assert not any(thread.name.startswith("sensedb") for thread in threading.enumerate())


def test_work_goes_on_meanwhile_only_with_a_core_to_spare():
    begun = threading.Event()
    with limit_cores(2), meanwhile(begun.set):
        assert begun.wait(30)
    with limit_cores(1), meanwhile(threading.current_thread) as result:
        assert result() is threading.current_thread()


@forks
def test_processes_inherit_the_first_items_work_and_keep_their_order():
    loaded = []

    def work(number):
        if not loaded:
            loaded.append(os.getpid())
        return number, loaded[0], os.getpid(), cores()

    with limit_cores(2):
        numbers, loaders, workers, own_cores = zip(*in_processes(work, range(20)), strict=True)
    assert numbers == tuple(range(20))
    assert set(loaders) == {os.getpid()}
    assert os.getpid() not in workers[1:]
    assert set(own_cores[1:]) == {1}


@forks
def test_a_process_passes_on_its_error_and_a_killed_one_means_no_memory():
    with limit_cores(2), pytest.raises(ZeroDivisionError):
        list(in_processes(lambda number: 1 / (number - 3), range(9)))
    with limit_cores(2), pytest.raises(MemoryError):
        list(in_processes(lambda n: n == 3 and os.kill(os.getpid(), signal.SIGKILL), range(9)))


@forks
def test_processes_end_with_a_killed_parent():
    program = """
import time
from sensedb_build.run.workers import in_processes, limit_cores
with limit_cores(2):
    for seconds in in_processes(lambda s: time.sleep(s) or s, [0, 0.01, 600, 600]):
        if seconds:
            print(flush=True)
"""
    with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert len(parent.children()) == 2
        parent.kill()
        assert parent.communicate(timeout=30)[0] == b""  # The pipe closes with its last holder.
