import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import sync_playwright

from support import write_database

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a file in a new tab. The test fails if the page errs or loads anything else."""
    contexts, problems = [], []

    def visit(path, same_profile=False, **options):
        url = path.as_uri()
        if not same_profile:
            contexts.append(browser.new_context(**options))
        tab = contexts[-1].new_page()

        def on_request(request):
            if request.url != url:
                problems.append(request.url)

        tab.on("request", on_request)
        tab.on("pageerror", problems.append)
        tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
        tab.goto(url)
        return tab

    yield visit
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def described(tmp_path):
    """Write a database, and then set columns of its senses and the usage of members.

    `described(entries, {"bug.n.01": {"usage": "informal"}}, {"pest": "vulgar"})`
    """

    def described(entries, senses=None, usages=None, **options):
        path = write_database(tmp_path / "described.db", entries, **options)
        with closing(sqlite3.connect(path)) as db, db:
            for id, columns in (senses or {}).items():
                for column, value in columns.items():
                    db.execute(f"UPDATE default_senses SET {column} = ? WHERE id = ?", (value, id))
            for text, usage in (usages or {}).items():
                new = "INSERT INTO kinds VALUES (NULL, 'equivalence', 'sheet', ?, 0, 0)"
                kind = db.execute(new, (usage,)).lastrowid
                db.execute("UPDATE default_members SET kind = ? WHERE text = ?", (kind, text))
        return path

    return described
