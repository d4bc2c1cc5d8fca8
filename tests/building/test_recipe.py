from pathlib import Path

import pytest

import sensedb
from sensedb_build.recipe import MAX_RECIPE_BYTES, load_settings, parse_assignments
from sensedb_build.settings import Settings

CLEAN = 'output = "out.db"\ninputs = ["pairs.tsv"]\nmin_score = 2.5\npreset = "hgfc*"\n'


def load(folder, text, **flags):
    recipe = folder / "recipe.toml"
    recipe.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(recipe, **flags)


def test_keys_and_flags_are_one_object(folder):
    flags = {"output": folder / "out.db", "inputs": [folder / "pairs.tsv"], "preset": "hgfc*"}
    assert load(folder, CLEAN) == load_settings(**flags, min_score=2.5)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n# My recipe\n" + CLEAN.replace("\n", "  \n\n  "),
        CLEAN.replace("min_score", "Min-Score").replace("hgfc*", " HGFC* "),
        CLEAN.replace('["pairs.tsv"]', '" pairs.tsv "'),
        CLEAN.replace("pairs.tsv", "*.tsv"),
        CLEAN.replace('"pairs.tsv"', '"pairs.tsv", "./pairs.tsv"'),
    ],
)
def test_a_recipe_as_users_save_it(folder, saved):
    assert load(folder, saved) == load(folder, CLEAN)


def test_paths_are_relative_to_the_recipe_and_flags_to_the_working_folder(folder):
    nested = folder / "a [folder]"
    (nested / "model").mkdir(parents=True)
    (nested / "fr.tsv").touch()
    text = CLEAN + 'alignments = ["a.en, a.de, a.links", "f*.tsv"]\nencoder = "model"\n'
    settings = load(nested, text, gold=["my.gold"], min_score=3)
    assert (settings.output, settings.inputs) == (nested / "out.db", (nested / "pairs.tsv",))
    bitext = f"{nested}/a.en,{nested}/a.de,{nested}/a.links"
    assert settings.alignments == (bitext, f"{nested}/fr.tsv")
    assert settings.encoder == str(nested / "model")
    assert (settings.gold, settings.min_score) == ((Path("my.gold"),), 3)


def test_the_embeddings_flag_replaces_the_recipes_encoder(folder):
    text = CLEAN + 'encoder = "some/model"\n'
    assert load(folder, text).encoder == "some/model"
    settings = load(folder, text, embeddings="MVLSA")
    assert (settings.embeddings, settings.encoder) == ("mvlsa", None)


def test_set_reaches_any_key(folder):
    settings = load(folder, CLEAN, **parse_assignments(["max-clustered=12", "clean = true"]))
    assert (settings.max_clustered, settings.clean) == (12, True)
    with pytest.raises(sensedb.UsageError, match="KEY=VALUE"):
        parse_assignments(["seed"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "min_scor = 2", "recipe.toml: unknown setting 'min_scor'; did you mean min_score"),
        (CLEAN + "zzz = 2", "unknown setting 'zzz'; the settings are alignments"),
        (CLEAN.replace("output", "ouptut"), "did you mean output"),
        (CLEAN + "[[sources]]\nname = 'a'\njobs = 1", r"jobs stands under \[\[sources\]\]"),
        (CLEAN + "[[sources]]\nlicense = 'MIT'", "a source needs a name"),
        (CLEAN + "Min_Score = 3", "min_score is given twice"),
        (CLEAN.replace("2.5", "2,5"), "point in decimals.*line 3"),
        (CLEAN.replace("2.5", "nan"), "min_score: expected a finite number"),
        (CLEAN.replace('"out.db"', "“out.db”"), "straight quotes.*line 1"),
        (CLEAN.replace("out.db", r"C:\Users\out.db"), "/ in paths.*line 1"),
        (CLEAN.replace("out.db", ""), "expected the name of a file"),
        (CLEAN.replace("hgfc*", "best"), "preset: expected 'default'.*but got 'best'"),
        (CLEAN.replace('["pairs.tsv"]', "3"), "inputs: expected a valid list"),
        (CLEAN + "jobs = 0", "jobs: expected greater than or equal to 1"),
        (CLEAN + "embeddings = 'v.txt'\nencoder = 'a/b'", "not both"),
        (CLEAN + "gold = ['a/x.gold', 'b/x.gold']", "two gold files"),
        ('output = "out.db"', "nothing to build from"),
        ('inputs = ["pairs.tsv"]', "name the output with -o"),
        ("", "recipe.toml: the recipe is empty"),
        ("bug\tinsect\n", "expected TOML"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        ((CLEAN + "licence = 'é'").encode("cp1252"), "line 5: expected UTF-8"),
        ("# x\n" * (MAX_RECIPE_BYTES // 3), "at most 1,048,576 bytes"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_bad_recipe_names_the_cause(folder, text, message):
    with pytest.raises(sensedb.Error, match=message):
        load(folder, text)


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "building.md").read_text("utf-8")
    assert [key for key in Settings.model_fields if f"`{key}`" not in manual] == []
