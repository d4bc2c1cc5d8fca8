import pytest

from sensedb_build.label.folder import read_round
from support import run_cli

ODD = ["</script><b>x</b>", "r&amp;d", 'o\'"clock"']
SETS = f"bug.n :: beetle virus listening_device thing\n<b>.x :: {' '.join(ODD)}\n"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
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


def placed(tab):
    """The words added to each sense, and last those in the bin."""
    return [row.locator(".word").all_text_contents() for row in tab.locator("#boxes .words").all()]


def save(tab, tmp_path, person="Ann B. 1", file="answers.json"):
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.fill("#person", person)
    with tab.expect_download() as download:
        tab.press("#person", "Enter")
    download.value.save_as(tmp_path / file)
    return tmp_path / file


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
    for button in "#duplicate", "#put-1", "#put-3", "#merge", "#put-2", "#put-1":
        tab.click(button)
    for text in unsorted(tab):
        word(tab, text).click()
        tab.click("#bin")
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
    tab = visit(folder / "page.html", **PHONE)
    tab.tap("#next")
    assert tab.inner_text("h1") == "<b> other"
    assert set(unsorted(tab)) == {*ODD, read_round(folder).targets[1].check}
    word(tab, ODD[0]).tap()
    tab.tap("#new")
    assert tab.inner_text(".sense .word") == ODD[0]
    assert tab.locator("b").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_a_phone_has_room_to_sort(visit, tmp_path):
    phrases = " ".join(f"a_rather_long_phrase_{number}" for number in range(9))
    (tmp_path / "sets").write_text(f"bug.n :: {phrases}")
    run_cli("label", "start", tmp_path / "sets", "-o", tmp_path / "round")
    tab = visit(tmp_path / "round/page.html", **PHONE)
    assert tab.locator("#tray").bounding_box()["height"] < 0.3 * PHONE["viewport"]["height"]
    for text in reversed(unsorted(tab)):
        word(tab, text).tap()
        tab.tap("#new")
    assert (unsorted(tab), len(placed(tab))) == ([], 11)


def test_a_double_click_or_a_held_key_moves_one_word(visit, folder):
    tab = visit(folder / "page.html")
    first, second, third, *rest = unsorted(tab)
    tab.dblclick("#new")
    word(tab, second).dblclick()
    tab.dblclick("#bin")
    assert tab.locator(".word[aria-pressed=true]").count() == 0
    tab.keyboard.press("ArrowRight")
    for _ in range(3):
        tab.keyboard.down("1")
    assert (unsorted(tab), placed(tab)) == (rest, [[third], [], [], [first], [second]])


@pytest.mark.parametrize(
    "put_in_bin", [lambda tab: tab.keyboard.press("b"), lambda tab: tab.click("#bin")]
)
def test_the_word_that_tab_reaches_is_the_one_that_moves(visit, folder, put_in_bin):
    tab = visit(folder / "page.html")
    words = unsorted(tab)
    word(tab, words[0]).focus()
    for _ in range(2):
        tab.keyboard.press("Tab")
    assert tab.inner_text(".word[aria-pressed=true]") == words[2]
    put_in_bin(tab)
    assert placed(tab)[-1] == [words[2]]


def test_a_chosen_word_stays_chosen_while_tab_passes_others(visit, folder):
    tab = visit(folder / "page.html")
    words = unsorted(tab)
    word(tab, words[1]).press("Enter")
    for key in [*["Tab"] * (len(words) - 1), "Enter"]:
        tab.keyboard.press(key)
    assert placed(tab)[0] == [words[1]]


def test_a_click_on_a_filled_sense_moves_the_chosen_word(visit, folder):
    tab = visit(folder / "page.html")
    first, _, third, *_ = unsorted(tab)
    tab.click("#put-0")
    word(tab, third).click()
    tab.click(".sense .word")
    assert placed(tab)[0] == [first, third]
    tab.click(".sense .word")  # With no word chosen, this chooses one.
    tab.click("#bin")
    assert placed(tab) == [[third], [], [], [first]]


def test_a_merge_can_be_undone_after_a_change_of_target_and_a_reload(visit, folder):
    tab = visit(folder / "page.html")
    tab.keyboard.type("m12]b[")
    tab.reload()
    assert tab.locator(".sense").count() == 2
    tab.click("#undo")
    assert tab.locator(".settled").all_text_contents() == ["insect", "germ", "microbe"]
    tab.click("#next")
    assert len(placed(tab)[-1]) == 1


def test_a_second_tab_leaves_the_first_alone(visit, folder):
    first, second = visit(folder / "page.html"), visit(folder / "page.html", same_profile=True)
    sort_by_keyboard(first)
    work = placed(first)
    second.click("#next")
    second.keyboard.press("b")
    first.reload()
    assert (unsorted(first), placed(first)) == ([], work)


@pytest.mark.parametrize("same_tab", [False, True])
def test_the_next_person_starts_afresh(visit, folder, tmp_path, same_tab):
    tab = visit(folder / "page.html")
    words = unsorted(tab)
    tab.keyboard.type("nnnnn]nnnn")
    save(tab, tmp_path)
    if same_tab:
        tab.goto(tab.url)
    else:
        tab = visit(folder / "page.html", same_profile=True)
    assert (unsorted(tab), tab.input_value("#person")) == (words, "")
    assert tab.is_hidden("#earlier")


def test_unfinished_work_is_offered_after_its_tab_is_closed(visit, folder):
    tab = visit(folder / "page.html")
    words = unsorted(tab)
    sort_by_keyboard(tab)
    tab.fill("#person", "Ann")
    work = placed(tab)
    tab.close()
    tab = visit(folder / "page.html", same_profile=True)
    assert unsorted(tab) == words
    tab.get_by_text("Continue: Ann").click()
    assert (placed(tab), tab.input_value("#person")) == (work, "Ann")


def test_a_browser_that_keeps_nothing_says_so(visit, folder, tmp_path):
    tab = visit(folder / "page.html")
    assert tab.is_hidden("#forgetful")
    tab.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException() } }")
    sort_by_keyboard(tab)
    assert tab.is_visible("#forgetful")
    assert merged(folder, save(tab, tmp_path), tmp_path) == SORTED


def test_a_save_warns_of_unfinished_targets(visit, folder):
    tab, warnings = visit(folder / "page.html"), []
    tab.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
    sort_by_keyboard(tab)
    tab.fill("#person", "Ann")
    tab.click("#send")
    tab.keyboard.type("]nnnn")
    with tab.expect_download() as download:
        tab.click("#send")
    assert '"<b>.x"' in download.value.path().read_text()
    (warning,) = warnings
    assert "1 unfinished target, starting with “<b>”" in warning


@pytest.fixture
def worth(visit, tmp_path):
    """Has people sort `worth`, each with the keys to press for each word, and merges."""
    (tmp_path / "sets").write_text("worth.n :: price merit value valuable")
    run_cli("label", "start", tmp_path / "sets", "-o", tmp_path / "round")

    def sort(*people):
        files = []
        for number, (person, keys) in enumerate(people):
            tab = visit(tmp_path / "round/page.html", same_profile=number > 0)
            for text, pressed in keys.items():
                word(tab, text).click()
                tab.keyboard.type(pressed)
            tab.keyboard.type("b" * len(unsorted(tab)))
            files.append(save(tab, tmp_path, person, f"{number}.json"))
        return run_cli("label", "merge", tmp_path / "round", *files, "-o", tmp_path / "next").err

    return sort


OVERLAPPING = {"price": "n", "merit": "n", "value": "d12", "valuable": "d12"}
WORTH = "worth.n :: merit value valuable\nworth.n :: price value valuable\n"


def test_unanimous_senses_that_share_words_come_back(worth, tmp_path):
    worth(("Ann", OVERLAPPING), ("Bo", OVERLAPPING), ("Cy", OVERLAPPING))
    assert (tmp_path / "next/senses.gold").read_text() == WORTH


def test_someone_who_bins_every_word_is_left_out(worth, tmp_path):
    report = worth(("Ann", OVERLAPPING), ("Bo", OVERLAPPING), ("Cy", {}), ("Di", {}))
    assert report.splitlines()[1:3] == [
        "bo: binned 1 of 1 planted words, kept 0 of 0 words that others kept; counted",
        "cy: binned 1 of 1 planted words, kept 0 of 4 words that others kept; left out",
    ]
    assert (tmp_path / "next/senses.gold").read_text() == WORTH


def test_two_people_with_one_name_are_pointed_out(worth):
    assert "1.json are both from 'ann'" in worth(("Ann", OVERLAPPING), ("ann", OVERLAPPING))
