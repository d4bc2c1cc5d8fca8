"""The settings that choose a build's candidates."""

from pydantic import BaseModel, ConfigDict, Field


class CandidateSettings(BaseModel):
    """By default a build adds no pair to its input, and drops only those that the guard refuses."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    max_trusted_pairs: int = Field(default=100_000, ge=0)
    """A list of at most this many pairs is a person's, and trusted. The model rates longer ones."""
    pivot: bool = False
    """Pivot through the alignments even though there are pair lists too."""
    wordnet_synonyms: bool = False
    """Add the lexicon's synonyms, and its antonyms as exclusions, with the source `wordnet`."""
    neighbours: int = Field(default=0, ge=0)
    """How many paraphrases of paraphrases to add to each common entry."""
    guard: bool = True
    """Drop obscene and demeaning pairs, except those that a person gave."""
    clean: bool = False
    """Keep only well-attested English lemmas, each in one spelling."""
    rescore: bool = False
    """Adjust predicted scores by what people list for a word: common, well-attested words rise."""
    min_score: float | None = Field(default=None, allow_inf_nan=False)
    """Drop paraphrases that score below this."""
    max_paraphrases: int | None = Field(default=None, ge=1)
    """Keep at most this many paraphrases of the commonest words, and fewer of rare ones."""
