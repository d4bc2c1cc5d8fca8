import shutil

import pytest
from playwright.sync_api import sync_playwright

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
