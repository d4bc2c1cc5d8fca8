from pathlib import Path

import pytest

import sensedb
from support import SMALL, SMALL_FORMS, write_database

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of research data beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the research data is not beside the checkout")
    return SHARED_DATA


@pytest.fixture(scope="session")
def small_path(tmp_path_factory):
    """A file that holds `support.SMALL`. Copy it before changing it."""
    return write_database(tmp_path_factory.mktemp("small") / "small.db", SMALL, forms=SMALL_FORMS)


@pytest.fixture
def small_db(small_path):
    """That file, open."""
    with sensedb.open(small_path) as db:
        yield db
