import numpy as np
import pytest

from sensedb_build.annotate import style
from sensedb_build.annotate.tokens import tokenize
from sensedb_build.resources.evidence import gather_evidence

PLAINER_FIRST = [
    ("buy", "purchase"), ("kids", "adolescents"), ("get rid of", "eliminate"),
    ("the end", "the finalization"), ("lots of", "a multitude of"), ("start", "commence"),
]  # fmt: skip


def styles(terms):
    vectors = np.zeros((len(terms), 1), np.float32)
    return np.column_stack(style(gather_evidence(terms, vectors, False)))


def test_the_plainer_wording_is_less_formal_and_less_complex():
    found = styles([text for pair in PLAINER_FIRST for text in pair])
    assert (found[0::2] < found[1::2]).all()


def test_any_text_gets_a_style_of_its_own_between_0_and_1():
    terms = ["?", "-", "3.14", "日本語", "a " * 99 + "b", "x" * 200, "ran", "can't"]
    found = styles(terms)
    assert ((found >= 0) & (found <= 1)).all()
    np.testing.assert_allclose(found, [styles([term])[0] for term in terms], atol=1e-5)


@pytest.mark.parametrize(
    ("typed", "tokenized"),
    [("can't", "ca n't"), ("doesn’t go", "does n't go"), ("it's (new)", "it 's ( new )")],
)
def test_typed_and_tokenized_text_have_the_same_tokens(typed, tokenized):
    _, starts, ids = tokenize([typed, tokenized])
    assert ids[: starts[1]].tolist() == ids[starts[1] :].tolist()
