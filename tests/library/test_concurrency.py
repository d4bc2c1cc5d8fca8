import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

import sensedb


def test_sixteen_threads_make_the_first_lookup(small_path, small_db, tmp_path, monkeypatch):
    (tmp_path / "unopened.db").write_bytes(small_path.read_bytes())
    monkeypatch.setenv("SENSEDB_PATH", str(tmp_path / "unopened.db"))
    words = [entry.word for entry in small_db.entries()]
    barrier = Barrier(16)

    def look_up(db):
        return [(db.senses(word), db.senses(word, k=2), db.paraphrases(word)) for word in words]

    def together(_):
        barrier.wait()
        return look_up(sensedb)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(together, range(16))) == [look_up(small_db)] * 16


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_fork_while_another_thread_queries(small_db):
    expected, stop = small_db.paraphrases("bug"), Event()

    def keep_querying():
        while not stop.is_set():
            assert small_db.paraphrases("bug") == expected

    def child():
        sys.exit(small_db.paraphrases("bug") != expected)

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_querying)
        fork = multiprocessing.get_context("fork")
        children = [fork.Process(target=child, daemon=True) for _ in range(4)]
        for process in children:
            process.start()
        stop.set()
        for process in children:
            process.join(60)
    assert busy.exception() is None
    assert [process.exitcode for process in children] == [0] * 4


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_pool_of_workers(small_db, start):
    with multiprocessing.get_context(start).Pool(1) as pool:
        found = pool.map(small_db.senses, ["bug", "saw"])
    assert found == [small_db.senses("bug"), small_db.senses("saw")]


def test_a_copy_is_a_database_of_its_own(small_path, monkeypatch):
    monkeypatch.chdir(small_path.parent)
    db = sensedb.open(small_path.name)
    monkeypatch.chdir("/")
    twins = pickle.loads(pickle.dumps(db)), copy.deepcopy(db), copy.copy(db)
    expected = db.senses("bug")
    db.close()
    assert [twin.senses("bug") for twin in twins] == [expected] * 3


def python(script, path, **environment):
    environment = os.environ | {"SENSEDB_PATH": str(path), **environment}
    return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)


def test_order_does_not_depend_on_the_hash_seed(small_path):
    script = """if True:
        import sensedb, sensedb.spelling
        print([tuple(sense) for k in (None, 2) for sense in sensedb.senses("bugs", k=k)])
        print(sensedb.spelling.suggestions(sensedb.open().connection, "sew"))
    """
    assert len({python(script, small_path, PYTHONHASHSEED=seed) for seed in "123"}) == 1


def test_a_lookup_loads_little_and_only_the_standard_library(small_path):
    script = """if True:
        import sys
        before = set(sys.modules)
        import sensedb
        assert sensedb.senses("bug")
        print(*{name.partition(".")[0] for name in set(sys.modules) - before})
    """
    loaded = set(python(script, small_path).split())
    assert loaded - sys.stdlib_module_names == {"sensedb"}
    assert not loaded & {"typing", "re", "json", "pathlib"}
