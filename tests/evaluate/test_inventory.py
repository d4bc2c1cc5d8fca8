from support import Given, run_cli, write_database

INVENTORY = """\
bug\tbug@1\tglitch:5, error:3, fault:1
bug\tbug@2\tinsect:6, beetle:2
bug\tbug@3\tmicrophone:4
coach\tcoach@1\ttrainer:7, tutor:2
coach\tcoach@2\tbus:5
"""


def test_found_matched_and_first(tmp_path):
    entries = {
        "bug.n": ["insect gnat ant", "glitch error", "fault", "germ"],
        "coach.n": ["trainer tutor", "bus"],
    }
    path = write_database(tmp_path / "x.db", {k: Given(v) for k, v in entries.items()})
    (tmp_path / "gold.tsv").write_text(INVENTORY)
    result = run_cli("eval", "senses", tmp_path / "gold.tsv", "--db", path)
    assert "senses found 0.800, senses matched 0.667, first sense 0.500" in result.out


def test_a_bad_line_is_named(tmp_path, small_path):
    (tmp_path / "gold.tsv").write_text(INVENTORY + "bug\tbug@4\tgerm\n")
    result = run_cli("eval", "senses", tmp_path / "gold.tsv", "--db", small_path)
    assert result.code
    assert "line 6" in result.err
