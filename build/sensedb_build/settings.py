"""Everything that a build can be told: the keys of a recipe, which are also its flags."""

from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from sensedb.metadata import ENGLISH, is_english
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.language import parse_language

Name = TypeVar("Name", str, Path)


class Credit(BaseModel):
    """The terms of the input files that `name` matches, or of a source that is not a file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1)
    licence: str | None = None
    credit: str | None = None


class Settings(ClusterSettings, CandidateSettings):
    """The settings of a build."""

    output: Path
    """The database to write."""
    inputs: tuple[Path, ...] = ()
    """PPDB files and pair lists."""
    senses: tuple[Path, ...] = ()
    """Sense sheets, whose senses are trusted."""
    base: Path | None = None
    """A finished database to lay the sheets over."""
    alignments: tuple[str, ...] = ()
    """One table, dictionary or bitext for each language. Pivoted when there are no inputs."""
    entailments: tuple[Path, ...] = ()
    """Files of relations, which replace those of the pairs."""
    embeddings: Literal["mvlsa"] | Path | None = Field(None, union_mode="left_to_right")
    """A file of word vectors, an ONNX encoder's folder, or `mvlsa` to learn them from the input."""
    encoder: str | None = Field(None, min_length=1)
    """An ONNX encoder to download in place of the default one."""
    max_encoded: int = Field(10_000, ge=0)
    """The most terms that the default encoder reads, beyond the shipped table's common ones."""
    gold: tuple[Path, ...] = ()
    """Gold clusters to score the finished database against."""
    language: str = ENGLISH
    """The code of the words' language. Unless it is given, they are checked to be English."""
    skip_bad_lines: bool = False
    """Count a malformed line and go on."""
    licence: str | None = None
    """The licence of the database as a whole."""
    sources: tuple[Credit, ...] = ()
    """The licence and credit of each source."""
    jobs: int | None = Field(None, ge=1, le=1024)
    """How many cores to use; by default all."""
    scheduler: str | None = Field(None, min_length=1)
    """The address of a Dask scheduler, whose workers then do the clustering."""

    @field_validator("preset", "method", "similarity", "k_similarity", mode="before")
    @classmethod
    def _in_any_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("language")
    @classmethod
    def _standard_code(cls, code: str) -> str:
        return parse_language(code)

    @field_validator("inputs", "senses", "alignments", "entailments", "gold")
    @classmethod
    def _in_one_order(cls, names: tuple[Name, ...]) -> tuple[Name, ...]:
        """The order in which files are given changes nothing, and nor does giving one twice."""
        distinct = {Path(name).absolute(): name for name in names}
        return tuple(distinct[path] for path in sorted(distinct, key=lambda p: (p.name, p)))

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.base and (self.inputs or self.alignments or self.entailments or not self.senses):
            raise ValueError("--base takes sense sheets and no other input: give --senses")
        if not (self.inputs or self.alignments or self.senses):
            raise ValueError(
                "nothing to build from: give a file of pairs, --senses or --alignments"
            )
        if "translations" in self.plan and not self.alignments:
            raise ValueError("the translations similarity needs word alignments: give --alignments")
        if self.embeddings and self.encoder:
            raise ValueError("give embeddings or an encoder, not both")
        for key in () if is_english(self.language) else ("clean", "rescore", "wordnet_synonyms"):
            if getattr(self, key):
                raise ValueError(
                    f"{key} works on English only, but the language is {self.language}"
                )
        if len({path.name for path in self.gold}) < len(self.gold):
            raise ValueError("scores are stored by file name, so two gold files cannot share one")
        return self
