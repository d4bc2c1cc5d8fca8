"""A build, stage by stage: from input files to a database."""

import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

import sensedb
from sensedb.errors import InputError, UsageError
from sensedb.metadata import is_english
from sensedb_build.annotate import Rater, annotate, style
from sensedb_build.annotate.retrofit import retrofit
from sensedb_build.evaluate.senses import score_database
from sensedb_build.induce import check_sources, induce
from sensedb_build.induce.describe import Describer
from sensedb_build.job import Job, start_job
from sensedb_build.pairs.candidates import collect
from sensedb_build.pairs.forms import inflected_forms
from sensedb_build.pairs.frequency import entry_weights, term_uses
from sensedb_build.pairs.neighbours import add_neighbours
from sensedb_build.pairs.rows import empty_graph, with_terms
from sensedb_build.resources.detection import check_english
from sensedb_build.resources.evidence import gather_evidence, with_phrases_known
from sensedb_build.resources.language import in_language
from sensedb_build.run.progress import Progress
from sensedb_build.run.report import Report
from sensedb_build.run.workers import in_processes, meanwhile
from sensedb_build.select.base import amend, touched_entries
from sensedb_build.select.complete import with_entries_for_members
from sensedb_build.select.given import apply_sheet, sheet_terms
from sensedb_build.select.prune import prune
from sensedb_build.select.rescore import LIKELY_SCORE
from sensedb_build.settings import Settings
from sensedb_build.sources import (
    apply_entailments,
    read_alignments,
    read_pairs,
    read_sheets,
    term_vectors,
)
from sensedb_build.store import Rows, Writer, record_evaluation, rows
from sensedb_build.store.overlay import overlay
from sensedb_build.tables import (
    Evidence,
    Floats,
    Graph,
    Pairs,
    Senses,
    Sheet,
    Tally,
    Translations,
    Vectors,
)

# Entries are clustered, saved and written in runs of about this many paraphrases.
RUN_ROWS = 40_000
_FIRST_RUN_ROWS = 2_000  # The workers wait for the first.

Styles = tuple[Floats, Floats]  # the formality and the complexity of each term


def build(settings: Settings, *, quiet: bool = True) -> Report:
    """Write the database that `settings` describe, resuming a stopped build of the same."""
    start, progress = time.perf_counter(), Progress(quiet=quiet)
    settings = _with_language_of_base(settings)
    with in_language(settings.language), start_job(settings, progress) as job:
        sheet = read_sheets(settings.senses, job.tally)
        stored = _from_base(settings.base, sheet, job) if settings.base else _from_pairs(sheet, job)
        evaluation = _evaluate(job)
    return Report(
        output=str(settings.output),
        size=settings.output.stat().st_size,
        read=dict(job.tally.read),
        understood=job.tally.understood,
        skipped=dict(+job.tally.skipped),
        stored=stored,
        evaluation=evaluation,
        stages=progress.seconds,
        seconds=time.perf_counter() - start,
        resumed=job.checkpoints.resumed,
    )


def _with_language_of_base(settings: Settings) -> Settings:
    if not settings.base:
        return settings
    with sensedb.open(settings.base) as base:
        language = base.info().language
    if "language" not in settings.model_fields_set:
        return (
            settings if is_english(language) else settings.model_copy(update={"language": language})
        )
    if settings.language != language:
        raise UsageError(f"{settings.base} has the language {language}, not {settings.language}")
    return settings


def _from_pairs(sheet: Sheet, job: Job) -> dict[str, int]:
    graph, translations = job.stage("Reading", lambda: _read(job.settings, sheet, job.tally))
    evidence, styles, rater = _describe_terms(graph, translations, job)
    graph = job.stage("Annotating", partial(_annotate, graph, evidence, rater, sheet, job))
    del rater, translations  # The clustering needs their memory.
    check_sources(graph, evidence, job.settings)
    return _cluster_and_store(graph, with_phrases_known(evidence, graph), styles, sheet, job)


def _from_base(base: Path, sheet: Sheet, job: Job) -> dict[str, int]:
    """Build only the entries that the sheet touches, and lay them over a copy of `base`."""
    with job.progress.stage("Reading"):
        _check_language(sorted(sheet_terms(sheet)), job.settings)
        graph, merged = amend(base, sheet, job.tally, guard=job.settings.guard)
    evidence, styles, _ = _describe_terms(graph, None, job)
    _cluster_and_store(graph, evidence, styles, merged, job)
    with job.progress.stage("Merging"):
        return overlay(base, job.database, touched_entries(sheet))


def _read(settings: Settings, sheet: Sheet, tally: Tally) -> tuple[Graph, Translations | None]:
    """Read, pivot, and fold the pairs into entries."""
    skip = settings.skip_bad_lines
    pairs = translations = None
    if settings.inputs:
        pairs = read_pairs(
            settings.inputs, tally, entailments=settings.entailments, skip_bad_lines=skip
        )
    if settings.alignments:
        translations = read_alignments(settings.alignments, tally, skip_bad_lines=skip)
    given = pairs or translations
    _check_language(given.terms if given else sorted(sheet_terms(sheet)), settings)
    graph = (
        collect(pairs, translations, settings, tally) if pairs or translations else empty_graph()
    )
    return with_terms(
        graph if sheet.senses else _not_empty(graph, tally), sheet_terms(sheet)
    ), translations


def _check_language(terms: list[str], settings: Settings) -> None:
    if "language" not in settings.model_fields_set:
        check_english(terms)


def _describe_terms(
    graph: Graph, translations: Translations | None, job: Job
) -> tuple[Evidence, Styles, Rater | None]:
    """Embed the terms, and meanwhile prepare all that needs no vectors."""
    needs_scores = np.isnan(graph.score).any() and "Annotating" not in job.checkpoints

    def prepare() -> tuple[Evidence, Styles, Rater | None]:
        no_vectors = np.empty((len(graph.terms), 0), np.float32)
        evidence = gather_evidence(graph.terms, no_vectors, False, translations)
        return evidence, style(evidence), Rater(evidence) if needs_scores else None

    with meanwhile(prepare) as prepared:
        embed = partial(_embed, graph, translations, job.settings)
        vectors, is_default = job.stage("Embedding", embed)
        with job.progress.stage("Gathering evidence"):
            evidence, styles, rater = prepared()
    evidence = replace(evidence, vectors=vectors, default_encoder=is_default)
    if rater:
        rater.use_vectors(evidence)
    return evidence, styles, rater


def _embed(
    graph: Graph, translations: Translations | None, settings: Settings
) -> tuple[Vectors, bool]:
    if settings.embeddings == "mvlsa":
        from sensedb_build.annotate.mvlsa import embed_mvlsa  # scikit-learn is slow to import.

        return embed_mvlsa(graph, translations), False
    vectors, is_default = term_vectors(
        graph.terms,
        settings.embeddings,
        encoder=settings.encoder,
        most_encoded=settings.max_encoded,
    )
    return vectors if is_english(settings.language) else retrofit(vectors, graph), is_default


def _annotate(
    graph: Graph, evidence: Evidence, rater: Rater | None, sheet: Sheet, job: Job
) -> Graph:
    """Rate and select the candidates, and then add the sheet's pairs, which no model judges."""
    if len(graph.term):
        graph = _select(graph, evidence, rater, job)
    graph = apply_sheet(graph, sheet, job.tally, guard=job.settings.guard)
    if job.settings.clean:
        graph = with_entries_for_members(
            graph, sheet, _likely(job.settings), guard=job.settings.guard
        )
    return _not_empty(graph, job.tally)


def _select(graph: Graph, evidence: Evidence, rater: Rater | None, job: Job) -> Graph:
    """Widen the entries, give every pair a score and a relation, and drop the weak."""
    settings, tally = job.settings, job.tally
    graph = add_neighbours(graph, evidence, settings)
    if settings.entailments:
        # Pivoted and added pairs take their labels too. The files were counted if read before.
        apply_entailments(
            _as_pairs(graph),
            settings.entailments,
            Tally(matched=tally.matched) if settings.inputs else tally,
            skip_bad_lines=settings.skip_bad_lines,
        )
        if unused := [path for path in settings.entailments if path.name not in tally.matched]:
            raise InputError(
                f"{unused[0]}: labels none of the build's pairs; to add its own, make it an input"
            )
    graph = annotate(graph, evidence, rater)
    return prune(graph, evidence, settings, tally, _likely(settings))


def _likely(settings: Settings) -> float:
    """The score from which a paraphrase counts as a member of a sense."""
    return settings.min_clustered_score or LIKELY_SCORE


def _cluster_and_store(
    graph: Graph, evidence: Evidence, styles: Styles, sheet: Sheet, job: Job
) -> dict[str, int]:
    """Workers cluster runs of entries while this process writes them."""
    runs = _runs(graph)
    cluster_run = partial(_induce, graph, evidence, job.settings, sheet)
    if job.cluster:
        missing = [run for run in runs if _name(run) not in job.checkpoints]
        with job.progress.stage("Clustering on Dask"):
            for senses in job.progress.track(job.cluster.map(cluster_run, missing), len(missing)):
                job.checkpoints.save(_name(senses.entries), senses)

    describe = Describer(sheet, guard=job.settings.guard)

    def rows_of(run: range) -> Rows:
        return rows(graph, job.checkpoints.reuse(_name(run), partial(cluster_run, run)), describe)

    with Writer(job.database, graph, term_uses(graph.terms)) as writer:
        with job.progress.stage("Clustering"), closing(in_processes(rows_of, runs)) as done:
            batches = job.progress.track(done, len(runs))
            for batch in islice(batches, 2):
                writer.add_rows(batch)
            # The workers have now started, and go on while these are written.
            writer.add_terms(*styles, evidence.zipf)
            writer.add_forms(inflected_forms(graph, sheet.senses), entry_weights(graph, evidence))
            for batch in batches:
                writer.add_rows(batch)
        with job.progress.stage("Writing"):
            return writer.finish(job.metadata)


def _induce(
    graph: Graph, evidence: Evidence, settings: Settings, sheet: Sheet, run: range
) -> Senses:
    with in_language(settings.language):  # A Dask worker does not inherit it.
        return induce(graph, evidence, run, settings, sheet)


def _evaluate(job: Job) -> dict[str, dict[str, Any]]:
    """Score the finished database against the gold sets, and store the scores in it."""
    scores: dict[str, dict[str, Any]] = {}
    if job.settings.gold:
        with job.progress.stage("Evaluating"):
            for gold in job.settings.gold:
                try:
                    scores[gold.name] = score_database(job.database, gold)
                except InputError:  # The file was read before, so it only shares no word.
                    scores[gold.name] = {"targets": 0}
            record_evaluation(job.database, scores)
    return scores


def _runs(graph: Graph) -> list[range]:
    first_rows = np.append(0, np.arange(min(_FIRST_RUN_ROWS, RUN_ROWS), graph.starts[-1], RUN_ROWS))
    firsts = np.searchsorted(graph.starts, first_rows)
    bounds = np.union1d(firsts, [len(graph.entry_term)]).tolist()
    return [range(first, end) for first, end in pairwise(bounds)]


def _name(run: range) -> str:
    return f"Clustering {run.start}-{run.stop}"


def _as_pairs(graph: Graph) -> Pairs:
    """The graph's rows, sharing its arrays."""
    entries = graph.row_entry
    return Pairs(
        graph.terms, graph.entry_term[entries], graph.term, graph.entry_pos[entries], graph.score,
        graph.relation, graph.independent, graph.probability, graph.cost, graph.source,
        graph.source_names,
    )  # fmt: skip


def _not_empty(graph: Graph, tally: Tally) -> Graph:
    if not len(graph.term):
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in (+tally.skipped).items())
        cause = f"skipped {reasons}" if reasons else "no two words share a translation"
        raise InputError(f"no paraphrase is left to store ({cause})")
    return graph
