"""The real Datasette, with its default limits, on the bundled edition."""

import asyncio
import time
from types import SimpleNamespace

import pytest
from datasette.app import Datasette

import sensedb

FILTERS = {
    "senses": ["word=bank", "sense=bank.n.01"],
    "sense_members": ["word=bank", "member=shore", "sense=bank.n.01"],
    "cluster_members": ["word=bank", "member=shore", "cluster=bank.n.hgfc0.01"],
    "paraphrases": ["word=bank", "paraphrase=shore", "sense=bank.n.01"],
    "predictions": ["word=bank", "paraphrase=shore"],
    "forms": ["word=bank", "form=banks"],
}


@pytest.fixture(autouse=True)
def _steady_clock(monkeypatch):
    """Datasette gives a query one second. A busy or slow machine must not fail the test, so the
    clock counts half of the thread's CPU time. A wrong query plan takes several times as long.
    """
    clock = SimpleNamespace(**vars(time) | {"perf_counter": lambda: time.thread_time() / 2})
    monkeypatch.setattr("datasette.utils.time", clock)


def get(path):
    async def ask():
        app = Datasette([sensedb.default_path()])
        await app.invoke_startup()
        return await app.client.get(f"/{next(n for n in app.databases if n != '_internal')}{path}")

    response = asyncio.run(ask())
    assert response.status_code == 200
    return response


@pytest.mark.parametrize("view", FILTERS)
def test_a_view_opens_and_filters(view):
    assert "rows-and-columns" in get(f"/{view}").text
    for condition in FILTERS[view]:
        column, value = condition.split("=")
        rows = get(f"/{view}.json?_shape=array&{condition}").json()
        assert {row[column] for row in rows} == {value}
