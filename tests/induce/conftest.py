import pytest

from support_senses import TOPICS, topic_vector


@pytest.fixture(scope="session")
def topic_vectors(tmp_path_factory):
    """A vector file in which the words of one topic lie close together."""
    path = tmp_path_factory.mktemp("topics") / "vectors.txt"
    words = [word for topic in TOPICS for word in topic]
    path.write_text("".join(f"{w} {' '.join(map(str, topic_vector(w)))}\n" for w in words))
    return path
