import threading

import pytest
from threadpoolctl import threadpool_info

from sensedb_build.run.workers import cores, in_threads, limit_cores, meanwhile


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
