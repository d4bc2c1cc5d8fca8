"""The settings that decide how paraphrases are grouped into senses."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sensedb.errors import UsageError

Preset = Literal["default", "spectral*", "hgfc*"]
Method = Literal["hgfc", "spectral"]
Similarity = Literal["learned", "ppdb", "ppdb-cosine", "ppdb-js", "translations", "distributional"]

MAX_CLUSTERED = 1000


class Plan(NamedTuple):
    """A preset, with the settings that override it."""

    method: Method
    similarity: Similarity
    k_similarity: Similarity
    entailment: bool

    @property
    def is_learned(self) -> bool:
        """Whether the learned similarity both clusters and chooses the number of senses."""
        return self.similarity == self.k_similarity == "learned"


_PRESETS: dict[Preset, Plan] = {
    "default": Plan("spectral", "learned", "learned", entailment=False),
    "spectral*": Plan("spectral", "ppdb", "distributional", entailment=True),
    "hgfc*": Plan("hgfc", "distributional", "ppdb", entailment=True),
}


class ClusterSettings(BaseModel):
    """`method`, `similarity`, `k_similarity` and `entailment` follow the preset unless set."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    preset: Preset = "default"
    """The learned similarity, or one of the two best configurations of the paper."""
    method: Method | None = None
    """Which method's clustering is an entry's default. Both are stored."""
    similarity: Similarity | None = None
    """The similarity to cluster on."""
    k_similarity: Similarity | None = None
    """The similarity that chooses the number of senses; by default the same one."""
    entailment: bool | None = None
    """Multiply the similarity by 1 - p(independent)."""
    own_senses: bool = True
    """Let the English sheet's senses of a word guide its own clusters, besides those of others."""
    max_clustered: int = Field(default=30, ge=1, le=MAX_CLUSTERED)
    """How many of an entry's best paraphrases to cluster. The rest join their nearest sense."""
    min_clustered_score: float | None = Field(default=None, allow_inf_nan=False)
    """Do not cluster a paraphrase that scores less, unless it is its entry's best."""
    tree_levels: int | None = Field(default=None, ge=2)
    """Store at most this many levels of each HGFC tree, the chosen one and the root among them."""
    common_zipf: float | None = Field(default=None, allow_inf_nan=False)
    """Words of this Zipf frequency or more also get a coarser and a finer spectral k."""

    @property
    def plan(self) -> Plan:
        preset = _PRESETS[self.preset]
        similarity = self.similarity or preset.similarity
        k_similarity = similarity if self.preset == "default" else preset.k_similarity
        entailment = preset.entailment if self.entailment is None else self.entailment
        return Plan(
            self.method or preset.method, similarity, self.k_similarity or k_similarity, entailment
        )


def parse_settings(**flags: object) -> ClusterSettings:
    """Settings from a command's options."""
    try:
        return ClusterSettings.model_validate(flags)
    except ValidationError as error:
        problem = error.errors()[0]
        flag = str(problem["loc"][0]).replace("_", "-")
        expected = problem["msg"].removeprefix("Input should be ")
        raise UsageError(f"--{flag} should be {expected}, not {problem['input']!r}") from None
