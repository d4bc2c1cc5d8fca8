import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread
from urllib.parse import parse_qsl, urlencode

import pytest

from sensedb_build.label.folder import read_round
from support import run_cli

ODD = ["</script><b>x</b>", "r&amp;d", 'o\'"clock"']
SETS = f"bug.n :: beetle virus listening_device thing\n<b>.x :: {' '.join(ODD)}\n"
KNOWN = "bug.n :: insect\nbug.n :: germ\nbug.n :: microbe\n"
SORTED = [
    "bug.n :: insect beetle",
    "bug.n :: germ microbe virus",
    "bug.n :: virus listening_device",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("label")
    (root / "sets").write_text(SETS)
    (root / "known").write_text(KNOWN)
    run_cli("label", "start", root / "sets", "--senses", root / "known", "-o", root / "round")
    return root / "round"


def unsorted(tab):
    return tab.locator("#unsorted .word").all_text_contents()


def word(tab, text):
    return tab.locator("#unsorted").get_by_text(text, exact=True).first


def merged(folder, answers, tmp_path):
    options = "--min-people", 1, "-o", tmp_path / "next"
    outcome = run_cli("label", "merge", folder, answers, *options)
    assert "asked again: <b>.x" in outcome.err
    return (tmp_path / "next/senses.gold").read_text().splitlines()


def save(tab, tmp_path):
    tab.fill("#person", "Ann B. 1")
    with tab.expect_download() as download:
        tab.press("#person", "Enter")
    download.value.save_as(tmp_path / "answers.json")
    return tmp_path / "answers.json"


def sort_by_keyboard(tab):
    for text, keys in ("beetle", "1"), ("listening device", "n"), ("virus", "d24"):
        for _ in range(unsorted(tab).index(text)):
            tab.keyboard.press("ArrowRight")
        tab.keyboard.type(keys)
    tab.keyboard.type("m23bb")


def test_sorting_by_mouse(visit, folder, tmp_path):
    tab = visit(folder / "page.html")
    assert tab.is_disabled("#send")
    word(tab, "beetle").drag_to(tab.locator("#put-0"))
    word(tab, "listening device").drag_to(tab.locator("#new"))
    word(tab, "virus").click()
    for button in (
        "#duplicate",
        "#put-1",
        "#put-3",
        "#merge",
        "#put-2",
        "#put-1",
        "#bin",
        "#put-bin",
    ):
        tab.click(button)
    assert merged(folder, save(tab, tmp_path), tmp_path) == SORTED


def test_sorting_by_keyboard(visit, folder, tmp_path):
    tab = visit(folder / "page.html")
    sort_by_keyboard(tab)
    assert merged(folder, save(tab, tmp_path), tmp_path) == SORTED


def test_work_can_be_undone_and_outlasts_a_reload(visit, folder):
    tab = visit(folder / "page.html")
    words = unsorted(tab)
    tab.keyboard.press("ArrowRight")
    tab.keyboard.type("bnu")
    tab.reload()
    assert unsorted(tab) == [words[0], *words[2:]]
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.click("#restart")
    assert unsorted(tab) == words


def test_words_stay_text_on_a_phone(visit, folder):
    tab = visit(folder / "page.html", viewport={"width": 360, "height": 740}, has_touch=True)
    tab.tap("#next")
    assert tab.inner_text("h1") == "<b> other"
    assert set(unsorted(tab)) == {*ODD, read_round(folder).targets[1].check}
    word(tab, ODD[0]).tap()
    tab.tap("#new")
    assert tab.inner_text(".sense .word") == ODD[0]
    assert tab.locator("b").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


@pytest.fixture
def turk():
    """A local stand-in for Mechanical Turk: its address, and the forms that it receives."""
    received = Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            received.put((self.path, dict(parse_qsl(body))))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


def test_an_external_question_is_submitted_once_accepted(visit, folder, turk, tmp_path):
    address, received = turk

    def work(assignment):
        query = {"task": 1, "assignmentId": assignment, "workerId": "W1", "turkSubmitTo": address}
        tab = visit(folder / "page.html", f"?{urlencode(query)}")
        sort_by_keyboard(tab)
        return tab

    assert work("ASSIGNMENT_ID_NOT_AVAILABLE").is_disabled("#send")
    work("A1").click("#send")
    path, form = received.get(timeout=30)
    assert (path, form["assignmentId"]) == ("/mturk/externalSubmit", "A1")
    assert json.loads(form["answers"])["person"] == "W1"
    (tmp_path / "answers.json").write_text(form["answers"])
    assert merged(folder, tmp_path / "answers.json", tmp_path) == SORTED
