"""The licence and credits that go with every export."""

from collections import defaultdict

from sensedb import Info

NAMES_SHOWN = 3  # A sense sheet may be hundreds of files under one credit.


def notice(info: Info) -> str:
    """The database's licence, and each credit once, in full. Empty if it records neither."""
    names: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
    for source in info.sources:
        if source.licence or source.credit:
            names[source.licence, source.credit].append(source.name)
    if not (info.licence or names):
        return ""
    paragraphs = [f"Exported by sensedb. The licence of the data: {info.licence or 'not stated'}."]
    for (licence, credit), files in names.items():
        others = f" and {len(files) - NAMES_SHOWN} more" if len(files) > NAMES_SHOWN else ""
        heading = f"Source: {', '.join(files[:NAMES_SHOWN])}{others}"
        paragraphs.append(f"{heading} ({licence or 'licence not stated'})\n{credit or ''}".strip())
    return "\n\n".join(paragraphs) + "\n"
