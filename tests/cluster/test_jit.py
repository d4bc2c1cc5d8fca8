"""The kernels' cache: where it goes, and when it is stale."""

import os
import shutil
import subprocess
import sys

import numba
import pytest

from sensedb_build.run import jit

CALLEE = "from jit import jit\n@jit\ndef base(): return {}\n"
CALLER = "from jit import jit\nfrom callee import base\n@jit\ndef twice(): return 2 * base()\n"
PROGRAM = "from caller import twice; print(twice(), sum(twice.stats.cache_hits.values()))"


@pytest.fixture
def install(tmp_path):
    shutil.copy(jit.__file__, tmp_path)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "caller.py").write_text(CALLER)
    return tmp_path


def value_and_cache_hits(install, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, cwd=install, env=environment, text=True).split()


def test_a_changed_callee_is_recompiled(install):
    assert value_and_cache_hits(install) == ["2", "0"]
    (install / "callee.py").write_text(CALLEE.format(21))
    assert value_and_cache_hits(install) == ["42", "0"]


def test_kernels_are_cached_with_no_writable_installation_or_home(install):
    # A file in a folder's place stops even root, whom permissions do not.
    blocked = install / "__pycache__"
    blocked.touch()
    variables = {"XDG_CACHE_HOME": str(blocked), "TMPDIR": str(install)}
    assert value_and_cache_hits(install, **variables) == ["2", "0"]
    assert value_and_cache_hits(install, **variables) == ["2", "1"]
    assert list(install.glob("sensedb-kernels-*/**/*.nbc"))


def test_a_compilation_is_announced_once():
    first, second = (numba.njit(lambda: 1) for _ in range(2))
    said = []
    for _ in range(2):
        with jit.on_first_compilation(said.append):
            assert first() + second() == 2
    assert len(said) == 1
    assert "Compiling" in said[0]
