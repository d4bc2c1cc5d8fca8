"""One run of the builder: checks what it can up front, and sets up what the stages use."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from sensedb.errors import Error
from sensedb_build.evaluate.senses import read_gold
from sensedb_build.induce.precompile import sharing_compilation
from sensedb_build.run.checkpoints import Checkpoints
from sensedb_build.run.fingerprint import InputFiles, build_fingerprint
from sensedb_build.run.output import check_output, drafting
from sensedb_build.run.progress import Progress
from sensedb_build.run.scheduler import Cluster, connect
from sensedb_build.run.workers import limit_cores
from sensedb_build.settings import Settings
from sensedb_build.store import Metadata
from sensedb_build.store.provenance import data_files, record_provenance
from sensedb_build.tables import Tally

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    """A build under way."""

    settings: Settings
    database: Path  # becomes the output once the job ends well
    metadata: Metadata
    files: InputFiles
    checkpoints: Checkpoints
    cluster: Cluster | None
    progress: Progress
    tally: Tally = field(default_factory=Tally)

    def stage(self, name: str, compute: Callable[[], Result]) -> Result:
        """Run a stage, or take up its result and its counts from a build that was stopped."""

        def counted() -> tuple[Result, Tally]:
            result = compute()
            self.files.check_unchanged()
            return result, self.tally

        with self.progress.stage(name):
            result, tally = self.checkpoints.reuse(name, counted)
        self.tally.read, self.tally.skipped = Counter(tally.read), Counter(tally.skipped)
        self.tally.understood, self.tally.matched = tally.understood, tally.matched
        return result


@contextmanager
def start_job(settings: Settings, progress: Progress) -> Iterator[Job]:
    """A job whose database replaces the output if the block succeeds."""
    check_output(settings.output, [*data_files(settings), *settings.gold])
    for gold in settings.gold:
        read_gold(gold)
    with (
        limit_cores(settings.jobs),
        sharing_compilation(settings, progress.say),
        connect(settings.scheduler) as cluster,
    ):
        with progress.stage("Checking inputs"):
            metadata, files = record_provenance(settings)
            fingerprint = build_fingerprint(metadata.recipe, files)
        with drafting(settings.output) as draft:
            checkpoints = Checkpoints(draft.checkpoints, fingerprint)
            try:
                yield Job(settings, draft.database, metadata, files, checkpoints, cluster, progress)
            except MemoryError:
                raise Error("out of memory; with more of it, the same command resumes") from None
