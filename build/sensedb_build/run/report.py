"""What a finished build tells its user."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple


class Report(NamedTuple):
    """What a build read, skipped and stored, and how long it took."""

    output: str
    size: int  # bytes
    read: dict[str, int]  # rows, by file
    understood: dict[str, str]  # what each file was taken to hold, and how it was laid out
    skipped: dict[str, int]  # rows, by reason
    stored: dict[str, int]  # entries, senses, paraphrases and so on
    evaluation: dict[str, dict[str, Any]]  # scores, by gold file
    stages: dict[str, float]  # seconds
    seconds: float
    resumed: bool

    def __str__(self) -> str:
        lines = [
            *_counts("Read", self.read, self.understood),
            *_counts("Skipped", self.skipped),
            *_counts("Stored", self.stored),
        ]
        for gold, scores in self.evaluation.items():
            lines.append(f"{'Scored':8}{gold}: {_scores(scores)}")
            lines += [f"{'':8}{note}" for note in scores.get("notes", ())]
        resumed = ", resuming an earlier build" if self.resumed else ""
        megabytes = self.size / 1e6
        lines.append(f"Wrote {self.output} ({megabytes:,.1f} MB) in {self.seconds:.1f} s{resumed}")
        return "\n".join(lines)


def _counts(heading: str, counts: dict[str, int], notes: Mapping[str, str] = {}) -> Iterator[str]:
    for position, (name, count) in enumerate(counts.items()):
        yield f"{'' if position else heading:8}{count:>11,}  {name}"
        if name in notes:
            yield f"{'':23}{notes[name]}"


def _scores(scores: dict[str, Any]) -> str:
    if not scores["targets"]:
        return "no word in common"
    return "F {f:.3f}, V {v:.3f}, ARI {ari:.3f} on {targets:,} words".format_map(scores)
